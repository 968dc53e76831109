// One trained network of the ensemble, ready to answer questions about rows on the host.
#pragma once

#include <span>

#include "models/mixture/network.hpp"

namespace fillnet::mixture {

// What a member says about a batch of rows: a copy of its head on the host.
class Answers {
 public:
  Answers(Stream&, const Layout&, Matrix<const float> outputs, Matrix<const float> filled);
  Answers(const Answers&) = delete;  // the head points into it

  // Adds this share of the cell's expected value or, for a category, each level's chance.
  void add_expected(int row, int cell, float share, float* sums) const;

  // Zero for a cell that is not a table's number.
  float gaussian_fill(int row, int cell) const {
    return cell < head_.numbers() ? head_.filled[row][cell] : 0;
  }

  // The chance that a table's number is below `value`.
  double quantile(int row, int cell, float value) const;

 private:
  bool is_image_;
  std::vector<float> outputs_, filled_;
  std::vector<int> first_outputs_;
  TableHead head_;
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

  // Brings a whole batch of cells to the device, where any member can be asked about it.
  Matrix<const float> show(std::span<const float> cells);
  Answers ask(Matrix<const float> shown);

  // Replaces a whole batch's holes by a joint random draw.
  void draw(std::vector<float>& cells, Random);

 private:
  Stream& stream_;
  const Layout& layout_;
  Network network_;
};

}  // namespace fillnet::mixture
