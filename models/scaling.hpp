// Moves each column to the scale that networks work on, in fp64 so that a large offset costs no
// precision: mean 0 and spread 1 for a table's numbers, 0 to 1 for all the pixels of images alike.
// Categories stay as they are.
//
// A wild outlier would squeeze all the other values of its column together. So a table's numbers
// have fences, far beyond the bulk of the column. One or two values past them count as the fence.
// More may be a real group, and go on a logarithmic scale there, which `from_network` undoes.
#pragma once

#include <algorithm>
#include <vector>

#include "engine/tensors.hpp"
#include "missingness/data.hpp"

namespace fillnet {

class Scaling {
 public:
  explicit Scaling(const Data&);
  Scaling(const Schema&, const Tensors&);

  // A hole stays NaN. A later file may hold anything, so the result is also kept far from overflow.
  float to_network(int column, double value) const {
    double fenced = std::min(std::max(value, lows_[column]), highs_[column]);
    if (const double beyond = value - fenced, unit = tail_units_[column];
        std::abs(beyond) > 0 && unit > 0) {
      fenced += std::copysign(unit * std::log1p(std::abs(beyond) / unit), beyond);
    }
    return static_cast<float>(std::clamp((fenced - centres_[column]) / scales_[column], -1e4, 1e4));
  }

  // Throws if the value is not finite.
  double from_network(int column, float value) const;

  // What 1 on the networks' scale is in the column's own, between the fences.
  double unit(int column) const { return scales_[column]; }

  void save(Tensors&) const;

 private:
  void scale_pixels(const Data&);
  void scale_numbers(const Data&);

  std::vector<double> centres_, scales_, lows_, highs_;
  std::vector<double> tail_units_;  // of the logarithmic scale; 0 for none
};

}  // namespace fillnet
