#include "models/mixture/spreads.hpp"

#include <array>

#include "missingness/columns.hpp"
#include "models/rows.hpp"

namespace fillnet::mixture {
namespace {

// As many of these rows as make about `cells` cells, and no more than `most`.
std::vector<int> sample_of(std::vector<int> rows, const Layout& layout, int cells, int most,
                           Random random) {
  return split_rows(std::move(rows), 1, std::clamp(cells / layout.cells(), 100, most), random)
      .validation;
}

// The mean square distance of a draw from the mean, once both are kept between `low` and `high`.
double variance_within(const GaussianMixture& mixture, float low, float high) {
  // The Gauss-Hermite rule: a normal's points, with their weights.
  constexpr std::array<std::pair<float, float>, 5> kRule{
      {{-2.857f, 0.0113f}, {-1.356f, 0.2221f}, {0, 0.5332f}, {1.356f, 0.2221f}, {2.857f, 0.0113f}}};
  const float mean = std::clamp(mixture.mean(), low, high);
  float sum = 0;
  for (int k = 0; k < kGaussians; ++k) {
    for (const auto& [point, weight] : kRule) {
      const float gap = std::clamp(mixture.centre[k] + point * mixture.spread[k], low, high) - mean;
      sum += mixture.weight[k] * weight * gap * gap;
    }
  }
  return sum;
}

}  // namespace

std::vector<float> measure_reaches(const Data& data, const Layout& layout, Ensemble& ensemble,
                                   Random random) {
  constexpr float kLeastReach = 4;
  const int numbers = layout.numbers();
  const int passes = std::min(numbers, 8);  // each hides every eighth number
  std::vector<float> reaches(numbers, kLeastReach);
  size_t turn = 0;
  const auto measure = [&](std::span<const int> batch, const std::vector<float>& cells) {
    for (int pass = 0; pass < passes; ++pass) {
      const auto for_each_hidden = [&](auto visit) {
        for (int i = 0; i < std::ssize(batch); ++i) {
          for (int cell = pass; cell < numbers; cell += passes)
            visit(i, cell, static_cast<size_t>(i) * layout.cells() + cell);
        }
      };
      std::vector<float> shown = cells;
      for_each_hidden([&](int, int, size_t at) { shown[at] = NAN; });
      Member& member = ensemble[turn++ % ensemble.size()];
      const Answers answers = member.ask(member.show(shown));
      for_each_hidden([&](int i, int cell, size_t at) {
        if (is_nan(cells[at])) return;
        reaches[cell] = std::max(reaches[cell], answers.number(i, cell).distance(cells[at]));
      });
    }
  };
  for_each_batch(layout, data,
                 sample_of(first_rows(data.rows()), layout, 2'000'000, 20'000, random), measure);
  return reaches;
}

std::vector<double> foresee_errors(const Data& data, const Layout& layout, Ensemble& ensemble) {
  constexpr size_t kMostMembers = 4;
  constexpr int kFewestHoles = 20;  // fewer would say more about their rows than about the column
  if (layout.numbers() == 0) return {};
  const size_t members = std::min(ensemble.size(), kMostMembers);
  const std::vector<ColumnSummary> summaries = summarise_columns(data);
  std::vector<float> lows(layout.numbers());
  std::vector<float> highs(layout.numbers());
  for (int cell = 0; cell < layout.numbers(); ++cell) {
    const int column = layout.columns[cell];
    lows[cell] = layout.scaling.to_network(column, summaries[column].low);
    highs[cell] = layout.scaling.to_network(column, summaries[column].high);
  }

  std::vector<double> sums(layout.numbers());
  std::vector<double> counts(layout.numbers());
  const auto add = [&](std::span<const int> batch, const std::vector<float>& cells) {
    const Matrix<const float> shown = ensemble.front().show(cells);
    for (size_t member = 0; member < members; ++member) {
      const Answers answers = ensemble[member].ask(shown);
      for (int i = 0; i < std::ssize(batch); ++i) {
        for (int cell = 0; cell < layout.numbers(); ++cell) {
          if (!is_nan(cells[static_cast<size_t>(i) * layout.cells() + cell])) continue;
          sums[cell] += variance_within(answers.number(i, cell), lows[cell], highs[cell]);
          ++counts[cell];
        }
      }
    }
  };
  for_each_batch(layout, data, sample_of(incomplete_rows(data), layout, 500'000, 10'000, Random{}),
                 add);

  std::vector<double> errors(data.columns());
  for (int cell = 0; cell < layout.numbers(); ++cell) {
    if (counts[cell] < static_cast<double>(kFewestHoles * members)) continue;
    const int column = layout.columns[cell];
    errors[column] = layout.scaling.unit(column) * std::sqrt(sums[cell] / counts[cell]);
  }
  return errors;
}

}  // namespace fillnet::mixture
