// The safety net. Where held-out cells show that the Gaussian fill or the plain mean does better
// than the network, a column's guess is moved towards it:
//
//   guess = mix(mix(network, gaussian, to_gaussian), usual, to_usual)
//
// A category is treated as a number for each level, its chance. Its `usual` is the level's
// frequency.
#pragma once

#include <span>
#include <vector>

#include "models/mixture/layout.hpp"

namespace fillnet::mixture {

// One number, or one level of a category, that was held out.
struct Attempt {
  int cell;
  int level;  // 0 for a number
  float truth, network, gaussian;
};

class Blend {
 public:
  Blend(const Layout&, const Data&, std::span<const Attempt>);
  Blend(const Layout&, const Tensors&);
  void save(Tensors&) const;

  // A cell's slots are the one of a number, or those of a category's levels.
  int first_slot(int cell) const { return first_slots_[cell]; }
  int slots() const { return first_slots_.back(); }

  // Blends the networks' values for a cell's slots, in place.
  void apply(int cell, float* slots, float gaussian) const;

  // The best guess, in the data's units, from a cell's blended slots.
  double guess(int cell, const float* slots) const;

 private:
  explicit Blend(const Layout&);
  float after_gaussian(int cell, float network, float gaussian) const;

  const Layout& layout_;
  std::vector<int> first_slots_;
  std::vector<float> usual_;                   // for each slot
  std::vector<float> to_gaussian_, to_usual_;  // for each cell
};

}  // namespace fillnet::mixture
