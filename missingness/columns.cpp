#include "missingness/columns.hpp"

#include <algorithm>

namespace fillnet {

std::vector<ColumnSummary> summarise_columns(const Data& data, std::span<const double> lows,
                                             std::span<const double> highs) {
  const auto for_each_observed = [&](auto visit) {
    const int rows = data.rows();
    for (int i = 0; i < rows; ++i) {
      const auto row = data[i];
      for (size_t j = 0; j < row.size(); ++j) {
        if (!is_hole(row[j]))
          visit(j, lows.empty() ? row[j] : std::clamp(row[j], lows[j], highs[j]));
      }
    }
  };

  std::vector<ColumnSummary> columns(data.columns());
  for_each_observed([&](size_t j, double value) {
    ColumnSummary& column = columns[j];
    if (column.observed++ == 0) column.low = column.high = value;
    column.low = std::min(column.low, value);
    column.high = std::max(column.high, value);
  });

  // Sums are taken of values moved into [0, 1], where they neither overflow nor cancel.
  struct Sums {
    double per_unit = 0, values = 0, squares = 0;
    std::vector<int> counts;
  };
  std::vector<Sums> sums(columns.size());
  for (size_t j = 0; j < columns.size(); ++j) {
    const double range = columns[j].high - columns[j].low;
    if (std::isnormal(range)) sums[j].per_unit = 1 / range;
    sums[j].counts.resize(data.schema.levels[j]);
  }
  for_each_observed([&](size_t j, double value) {
    const double share = (value - columns[j].low) * sums[j].per_unit;
    sums[j].values += share;
    sums[j].squares += share * share;
    if (!sums[j].counts.empty()) ++sums[j].counts[static_cast<size_t>(value)];
  });

  for (size_t j = 0; j < columns.size(); ++j) {
    ColumnSummary& column = columns[j];
    if (column.observed == 0) continue;
    const double range = column.high - column.low;
    const double mean = sums[j].values / column.observed;
    const auto& counts = sums[j].counts;
    column.spread =
        range * std::sqrt(std::max(sums[j].squares / column.observed - mean * mean, 0.));
    column.typical = counts.empty()
                         ? column.low + range * mean
                         : static_cast<double>(std::ranges::max_element(counts) - counts.begin());
  }
  return columns;
}

TypicalValues::TypicalValues(const Schema& schema)
    : origins_(schema.columns()), sums_(schema.columns()), observed_(schema.columns()) {
  for (size_t j = 0; j < sums_.size(); ++j) {
    if (schema.levels[j] > 0) level_counts_[j].resize(schema.levels[j]);
  }
}

TypicalValues& TypicalValues::add(const Data& data) {
  for (int i = 0, rows = data.rows(); i < rows; ++i) {
    const auto row = data[i];
    for (size_t j = 0; j < row.size(); ++j) {
      if (is_hole(row[j])) continue;
      if (observed_[j]++ == 0) origins_[j] = row[j];
      sums_[j] += row[j] - origins_[j];
    }
    for (auto& [j, counts] : level_counts_) {
      if (!is_hole(row[j])) ++counts[static_cast<size_t>(row[j])];
    }
  }
  return *this;
}

std::vector<double> TypicalValues::take() {
  for (size_t j = 0; j < sums_.size(); ++j)
    sums_[j] = origins_[j] + sums_[j] / std::max(observed_[j], 1);
  for (const auto& [j, counts] : level_counts_)
    sums_[j] = static_cast<double>(std::ranges::max_element(counts) - counts.begin());
  return std::move(sums_);
}

std::pair<double, double> overall_range(const std::vector<ColumnSummary>& columns) {
  double low = INFINITY;
  double high = -INFINITY;
  for (const ColumnSummary& column : columns) {
    if (column.observed == 0) continue;
    low = std::min(low, column.low);
    high = std::max(high, column.high);
  }
  return {low, high};
}

}  // namespace fillnet
