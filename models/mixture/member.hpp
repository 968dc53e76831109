// One trained network of the ensemble, ready to answer questions about rows on the host.
#pragma once

#include <span>

#include "models/mixture/network.hpp"

namespace fillnet::mixture {

// What a member says about a batch of rows.
class Answers {
 public:
  Answers(const Layout& layout, std::vector<float> outputs, std::vector<float> filled)
      : layout_(layout),
        first_outputs_(layout.first_outputs()),
        width_(layout.outputs()),
        outputs_(std::move(outputs)),
        filled_(std::move(filled)) {}

  // Adds this share of the cell's expected value or, for a category, each level's chance.
  void add_expected(int row, int cell, float share, float* sums) const;

  // Zero for a cell that is not a table's number.
  float gaussian_fill(int row, int cell) const {
    return cell < layout_.numbers() ? filled_[static_cast<size_t>(row) * layout_.numbers() + cell]
                                    : 0;
  }

  // The chance that a table's number is below `value`.
  double quantile(int row, int cell, float value) const;

 private:
  GaussianMixture number(int row, int cell) const;

  const Layout& layout_;
  std::vector<int> first_outputs_;
  size_t width_;
  std::vector<float> outputs_, filled_;
};

class Member {
 public:
  // Takes member `index` of the ensemble whose weights are in `tensors`.
  Member(Stream&, const Layout&, const Tensors&, int index);

  // Every pass has this many rows. The same sums in the same order then give a row the same fill
  // alone as among others.
  static int batch_rows(const Layout& layout) {
    return std::clamp((1 << 20) / layout.outputs(), 32, 512);
  }

  // Both take a whole batch of cells.
  Answers ask(std::span<const float> cells);

  // Replaces the holes by a joint random draw.
  void draw(std::vector<float>& cells, Random);

 private:
  Stream& stream_;
  const Layout& layout_;
  Network network_;
};

}  // namespace fillnet::mixture
