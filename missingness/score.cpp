#include "missingness/score.hpp"

#include <fmt/format.h>

#include <stdexcept>

#include "missingness/columns.hpp"

namespace fillnet {
namespace {

// Of squared errors, or of mistakes.
struct Sums {
  int64_t cells = 0;
  double fill = 0;
  double typical = 0;

  void add(const Sums& other) {
    cells += other.cells;
    fill += other.fill;
    typical += other.typical;
  }

  double error(double sum, bool is_category) const {
    const double mean = cells == 0 ? 0 : sum / static_cast<double>(cells);
    return is_category ? mean : std::sqrt(mean);
  }
};

std::vector<Sums> sum_columns(const Data& truth, const Data& holes, const Data& filled) {
  const std::vector<ColumnSummary> observed = summarise_columns(holes);
  std::vector<Sums> sums(truth.columns());
  for (int i = 0; i < truth.rows(); ++i) {
    for (int j = 0; j < truth.columns(); ++j) {
      const double wanted = truth[i][j];
      if (!is_hole(holes[i][j]) || is_hole(wanted)) continue;
      if (is_hole(filled[i][j])) {
        throw std::runtime_error(fmt::format("row {} still has a hole", i + 1));
      }
      const auto cost = [&](double guess) -> double {
        return truth.schema.levels[j] > 0 ? guess != wanted : (guess - wanted) * (guess - wanted);
      };
      sums[j].add({1, cost(filled[i][j]), cost(observed[j].typical)});
    }
  }
  return sums;
}

std::optional<double> mean_relative_error(const std::vector<ColumnScore>& columns) {
  double sum = 0;
  int count = 0;
  for (const ColumnScore& column : columns) {
    if (column.typical_error == 0) continue;
    sum += column.error / column.typical_error;
    ++count;
  }
  return count > 0 ? std::optional(sum / count) : std::nullopt;
}

}  // namespace

Score score_fill(const Data& truth, const Data& holes, const Data& filled) {
  if (holes.values.size() != truth.values.size() || filled.values.size() != truth.values.size()) {
    throw std::runtime_error(
        fmt::format("the truth has {} rows, the data with holes {} and the filled data {}",
                    truth.rows(), holes.rows(), filled.rows()));
  }
  Score score;
  Sums numbers;
  Sums categories;
  for (const Sums& sums : sum_columns(truth, holes, filled)) {
    const bool is_category = truth.schema.levels[score.columns.size()] > 0;
    (is_category ? categories : numbers).add(sums);
    score.columns.push_back({static_cast<int>(sums.cells), sums.error(sums.fill, is_category),
                             sums.error(sums.typical, is_category)});
  }

  for (size_t i = 0; i < holes.values.size(); ++i) {
    if (!is_hole(holes.values[i]) && filled.values[i] != holes.values[i]) ++score.changed_cells;
  }
  score.cells = numbers.cells + categories.cells;
  if (numbers.cells > 0) score.rmse = numbers.error(numbers.fill, false);
  if (categories.cells > 0) score.share_wrong = categories.error(categories.fill, true);
  if (!truth.schema.image) {
    score.relative_error = mean_relative_error(score.columns);
  } else if (numbers.typical > 0) {
    score.relative_error = std::sqrt(numbers.fill / numbers.typical);
  }
  return score;
}

}  // namespace fillnet
