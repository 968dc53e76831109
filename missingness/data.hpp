// Incomplete data, as the models see it.
#pragma once

#include <cmath>
#include <limits>
#include <optional>
#include <span>
#include <vector>

#include "kernels/image_shape.hpp"

namespace fillnet {

inline constexpr double kHole = std::numeric_limits<double>::quiet_NaN();
inline bool is_hole(double value) { return std::isnan(value); }

struct Schema {
  std::vector<int> levels;  // per column: 0 for a number, else how many categories it has
  std::optional<ImageShape> image;

  int columns() const { return static_cast<int>(levels.size()); }
  bool operator==(const Schema&) const = default;
};

// A cell is a finite number, a category's index from 0, or kHole.
struct Data {
  Schema schema;
  std::vector<double> values;  // row-major

  int columns() const { return schema.columns(); }
  int rows() const { return columns() == 0 ? 0 : static_cast<int>(values.size() / columns()); }

  std::span<double> operator[](int row) { return {&values[start(row)], schema.levels.size()}; }
  std::span<const double> operator[](int row) const {
    return {&values[start(row)], schema.levels.size()};
  }

 private:
  size_t start(int row) const { return row * schema.levels.size(); }
};

}  // namespace fillnet
