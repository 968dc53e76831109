#include "models/mean.hpp"

#include <algorithm>
#include <stdexcept>

#include "missingness/columns.hpp"

namespace fillnet {
namespace {

std::vector<double> typical_of_all(const Schema& schema, const Shares& shares) {
  std::vector<double> sums(schema.columns());
  std::vector<std::vector<double>> counts;  // of each category, or of a number's values
  for (const int levels : schema.levels) counts.emplace_back(std::max(levels, 1));
  shares.for_each_piece([&](const Data& piece) {
    for (int i = 0, rows = piece.rows(); i < rows; ++i) {
      const auto row = piece[i];
      for (size_t j = 0; j < row.size(); ++j) {
        if (is_hole(row[j])) continue;
        sums[j] += row[j];
        ++counts[j][schema.levels[j] > 0 ? static_cast<size_t>(row[j]) : 0];
      }
    }
  });
  std::vector<double> typical;
  for (int j = 0; j < schema.columns(); ++j) {
    const auto mode = static_cast<double>(std::ranges::max_element(counts[j]) - counts[j].begin());
    typical.push_back(schema.levels[j] > 0 ? mode : sums[j] / std::max(counts[j][0], 1.));
  }
  return typical;
}

}  // namespace

std::vector<HeldOutCell> Mean::fit(const Data& data, const Settings& settings, const Monitor&) {
  if (settings.shares.count > 1) {
    typical_ = typical_of_all(schema_, settings.shares);
    return {};
  }
  typical_.clear();
  for (const ColumnSummary& column : summarise_columns(data)) typical_.push_back(column.typical);
  return {};
}

void Mean::fill(Data& data) {
  for (int i = 0; i < data.rows(); ++i) {
    const auto row = data[i];
    for (size_t j = 0; j < row.size(); ++j) {
      if (is_hole(row[j])) row[j] = typical_[j];
    }
  }
}

Tensors Mean::save() const { return {{"typical", vector_tensor(typical_)}}; }

void Mean::load(const Tensors& tensors) {
  typical_ = doubles(tensors, "typical", {schema_.columns()});
  for (int j = 0; j < schema_.columns(); ++j) {
    if (schema_.levels[j] > 0 && !(typical_[j] >= 0 && typical_[j] <= schema_.levels[j] - 1)) {
      throw std::runtime_error("the tensor 'typical' names a category that does not exist");
    }
  }
}

}  // namespace fillnet
