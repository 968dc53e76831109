// Small tables with known structure, for the models' tests.
#pragma once

#include <random>

#include "missingness/data.hpp"

namespace fillnet::testing {

// Four numbers, on scales far apart, and a category of three levels. All follow one hidden value.
inline Data related_table(int rows, uint64_t seed = 1) {
  std::mt19937_64 generator(seed);
  std::normal_distribution<double> normal;
  Data data{.schema = {.levels = {0, 0, 0, 3, 0}}};
  for (int row = 0; row < rows; ++row) {
    const double cause = normal(generator);
    const auto noisy = [&](double value) { return value + 0.05 * normal(generator); };
    const double level = cause < -0.5 ? 0 : cause < 0.5 ? 1 : 2;
    data.values.insert(data.values.end(), {noisy(cause), 5000 - 300 * noisy(cause),
                                           0.01 * noisy(std::abs(cause)), level, noisy(cause / 2)});
  }
  return data;
}

// A copy with a hole wherever hide(row, col).
template <class Hide>
Data with_holes(Data data, const Hide& hide) {
  for (int row = 0; row < data.rows(); ++row) {
    for (int col = 0; col < data.columns(); ++col) {
      if (hide(row, col)) data[row][col] = kHole;
    }
  }
  return data;
}

// Every other row loses one cell, from each column in turn.
inline Data with_scattered_holes(const Data& data) {
  return with_holes(
      data, [&](int row, int col) { return row % 2 == 1 && row / 2 % data.columns() == col; });
}

// The root mean square error over one column's holes.
inline double error_in(int col, const Data& truth, const Data& holes, const Data& filled) {
  double sum = 0;
  int count = 0;
  for (int row = 0; row < truth.rows(); ++row) {
    if (!is_hole(holes[row][col])) continue;
    sum += std::pow(filled[row][col] - truth[row][col], 2);
    ++count;
  }
  return std::sqrt(sum / count);
}

}  // namespace fillnet::testing
