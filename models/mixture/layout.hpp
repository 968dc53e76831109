// How the data's columns become a network's cells, features and outputs. All of it is learned from
// the data before training starts.
#pragma once

#include <span>
#include <vector>

#include "kernels/random.hpp"
#include "models/mixture/gaussian.hpp"
#include "models/scaling.hpp"

namespace fillnet::mixture {

// A table's cells are its numbers, in the Gaussian's groups, and then its categories. An image's
// are its pixels, in order, each with one ramp and no Gaussian.
struct Layout {
  Layout(const Data&, Random);
  Layout(const Schema&, const Tensors&);
  void save(Tensors&) const;

  int cells() const { return schema.columns(); }
  int numbers() const { return static_cast<int>(least_spreads.size()); }
  int levels(int cell) const { return schema.levels[columns[cell]]; }
  int features() const;
  std::vector<int> first_outputs() const;  // for TableHead
  int outputs() const { return schema.image ? 2 * cells() : first_outputs().back(); }

  // The scaled values of the wanted columns in these rows.
  NumberColumns numbers_in(const Data&, std::span<const int> rows,
                           std::span<const int> wanted) const;

  // How many rows are enough for quantiles and covariances.
  int sample_size() const { return std::clamp(400'000 / cells(), 1500, 6000); }

  // Scales and reorders a row.
  void to_cells(std::span<const double> row, float* cells) const;

  Schema schema;
  Scaling scaling;
  std::vector<int> columns;          // of each cell
  std::vector<float> least_spreads;  // of each number's mixture
  std::vector<int> ramp_cells;
  std::vector<float> ramp_starts, ramp_slopes;
  float usual_flag = 0;

 private:
  void add_ramp(int cell, float start, float end);
  void describe_number(int cell, std::vector<float> values, int ramps);
  void check() const;
};

}  // namespace fillnet::mixture
