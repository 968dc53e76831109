#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

namespace fillnet {

// Which cells of some rows are hidden: 1 for a hole, 0 otherwise.
struct Holes {
  Holes(int rows, int cols) : rows(rows), cols(cols), hidden(static_cast<size_t>(rows) * cols) {}

  std::span<uint8_t> operator[](int row) { return std::span(hidden).subspan(start(row), cols); }
  std::span<const uint8_t> operator[](int row) const {
    return std::span(hidden).subspan(start(row), cols);
  }

  double share() const {
    return static_cast<double>(std::ranges::count(hidden, 1)) / static_cast<double>(hidden.size());
  }

  int rows, cols;
  std::vector<uint8_t> hidden;

 private:
  size_t start(int row) const { return static_cast<size_t>(row) * cols; }
};

}  // namespace fillnet
