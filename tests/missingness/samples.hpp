// Seeded data with no holes.
#pragma once

#include <algorithm>
#include <numeric>
#include <random>

#include "missingness/data.hpp"

namespace fillnet::testing {

inline Data random_images(int count, ImageShape shape) {
  Data images{{std::vector<int>(shape.values()), shape}};
  std::mt19937 generator(1);
  images.values.resize(static_cast<size_t>(count) * images.columns());
  for (double& value : images.values) value = generator() % 256;
  return images;
}

// Numbers on very different scales, one of them constant, and two categories.
inline Data mixed_table(int rows) {
  Data table{{{0, 0, 0, 2, 0, 5, 0}}};
  std::mt19937 generator(1);
  std::normal_distribution<double> normal;
  for (int i = 0; i < rows; ++i) {
    const double x = normal(generator);
    table.values.insert(table.values.end(),
                        {x, 1e9 + 1e6 * (x + normal(generator)), 1e-9 * normal(generator),
                         x > 0 ? 1. : 0., 7, 1. * (i % 5), std::exp(normal(generator))});
  }
  return table;
}

inline std::vector<int> all_rows(const Data& data) {
  std::vector<int> rows(data.rows());
  std::iota(rows.begin(), rows.end(), 0);
  return rows;
}

}  // namespace fillnet::testing
