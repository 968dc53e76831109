// The mixture method's best guesses, on tables of awkward shapes and with awkward columns.
#include "tests/models/mixture.hpp"

#include <set>

namespace fillnet::testing {
namespace {

Imputation with_rate(const Data& truth, double rate) {
  return {truth, with_random_holes(truth, rate)};
}

TEST_CASE("mixture: needs no complete row") {
  const Data truth = related_table(400);
  const Data holes = with_holes(truth, [](int row, int col) { return row % 5 == col; });
  CHECK(Imputation(truth, holes).relative_error() < 0.35);
}

TEST_CASE("mixture: learns from 15 rows") {
  CHECK(with_rate(noisy_copies(15, 4, 0.1), 0.2).relative_error() < 0.7);
}

TEST_CASE("mixture: fills either of two columns from the other") {
  const Data truth = noisy_copies(300, 2, 0.1);
  CHECK(Imputation(truth, with_scattered_holes(truth)).relative_error() < 0.2);
}

TEST_CASE("mixture: fills a lone column with about its mean") {
  CHECK(with_rate(noisy_copies(200, 1, 1), 0.3).relative_error() < 1.05);
}

TEST_CASE("mixture: copes with ten times as many columns as rows") {
  CHECK(with_rate(noisy_copies(20, 200, 0.3), 0.3).relative_error() < 0.7);
}

// The true model has a relative error of about 0.5.
TEST_CASE("mixture: learns with 95% of the cells missing") {
  CHECK(with_rate(noisy_copies(1500, 30, 0.1), 0.95).relative_error() < 0.75);
}

// The third is the sum of the first two, so no column alone says anything about another.
TEST_CASE("mixture: fills a table of categories alone") {
  const Data truth = table_of(600, {{3, 3, 3}}, [](Dice& dice) {
    const double first = std::floor(3 * dice.uniform());
    const double second = std::floor(3 * dice.uniform());
    return Row{first, second, std::fmod(first + second, 3)};
  });
  CHECK(Imputation(truth, with_scattered_holes(truth)).relative_error() < 0.1);
}

TEST_CASE("mixture: finds a rare category where a number gives it away") {
  const Data truth = table_of(800, {{3, 0, 0}}, [](Dice& dice) {
    const double luck = dice.uniform();  // level 2 never occurs
    const double level = luck < 0.03 ? 1 : 0;
    return Row{level, 8 * level + dice.normal(), dice.normal()};
  });
  const Data holes = with_holes(truth, [](int row, int col) { return col == 0 && row % 3 == 0; });
  CHECK(Imputation(truth, holes).relative_error() < 0.4);
}

TEST_CASE("mixture: a column observed once is filled with about that value, and harms no other") {
  const Data truth = related_table(300);
  const Data holes = with_holes(with_scattered_holes(truth),
                                [](int row, int col) { return row > 0 && (col == 3 || col == 4); });
  const Imputation run(truth, holes);
  double farthest = 0;
  int other_levels = 0;
  for (int row = 0; row < truth.rows(); ++row) {
    farthest = std::max(std::abs(run.filled[row][4] - truth[0][4]), farthest);
    other_levels += run.filled[row][3] == truth[0][3] ? 0 : 1;
  }
  CHECK(farthest < 0.25);
  CHECK(other_levels == 0);
  CHECK(run.error(0) < 0.2);
}

TEST_CASE("mixture: follows skew and a spike at zero") {
  const Data truth = table_of(1000, {{0, 0, 0}}, [](Dice& dice) {
    const double cause = dice.normal();
    return Row{cause, std::exp(cause + 0.1 * dice.normal()), cause < 0.5 ? 0 : 100 * cause};
  });
  const Imputation run(truth, with_scattered_holes(truth));
  CHECK(run.relative_error() < 0.4);

  double farthest = 0;  // from zero, well inside the spike
  for (int row = 0; row < truth.rows(); ++row) {
    if (truth[row][0] < 0) farthest = std::max(std::abs(run.filled[row][2]), farthest);
  }
  CHECK(farthest < 15);
}

TEST_CASE("mixture: a wild outlier does not spoil the other rows") {
  Data truth = related_table(400);
  const double clean = Imputation(truth, with_scattered_holes(truth)).error(0);
  truth[0][0] = 1e12;  // in a complete row
  const Imputation run(truth, with_scattered_holes(truth));
  CHECK(run.error(0) < 2 * clean);
  CHECK(run.error(4) < 0.12);
}

TEST_CASE("mixture: a rare group far from the rest is no outlier") {
  const Data truth = table_of(1400, {{2, 0}}, [](Dice& dice) {
    const bool whale = dice.uniform() < 0.015;
    return Row{whale ? 1. : 0., whale ? 4000 + 1000 * dice.uniform() : 20 * dice.uniform()};
  });
  const Data holes = with_holes(truth, [](int row, int col) { return col == 1 && row % 4 == 0; });
  CHECK(Imputation(truth, holes).relative_error() < 0.25);
}

TEST_CASE("mixture: a few wild outliers do not spoil the other rows") {
  Data truth = related_table(800);
  const double clean = Imputation(truth, with_scattered_holes(truth)).error(0);
  Data holes = with_scattered_holes(truth);
  for (int row = 0, planted = 0; planted < 5; ++row) {
    if (is_hole(holes[row][0])) continue;
    holes[row][0] = truth[row][0] = 1e6 * ++planted;
  }
  CHECK(Imputation(truth, holes).error(0) < 3 * clean);
}

TEST_CASE("mixture: fills pure noise hardly worse than the mean does") {
  for (const int rows : {60, 500}) {
    CAPTURE(rows);
    const Data truth = table_of(rows, {std::vector<int>(8)}, [](Dice& dice) {
      Row row(8);
      for (double& value : row) value = dice.normal();
      return row;
    });
    CHECK(with_rate(truth, 0.3).relative_error() < 1.04);
  }
}

// Neither a square nor a product is correlated with its arguments, so the best line is the mean.
TEST_CASE("mixture: learns curves that no linear fill can") {
  const Data truth = table_of(800, {{0, 0, 0, 0}}, [](Dice& dice) {
    const double x = 2 * dice.uniform() - 1;
    const double y = 2 * dice.uniform() - 1;
    return Row{x, y, x * x, x * y};
  });
  const Data holes = with_holes(truth, [](int row, int col) { return col >= 2 && row % 5 == col; });
  CHECK(Imputation(truth, holes).relative_error() < 0.4);
}

TEST_CASE("mixture: held-out cells foretell the true errors, and their quantiles are even") {
  const Imputation run = with_rate(noisy_copies(3000, 4, 0.5), 0.3);
  std::vector<double> squares(run.truth.columns());
  std::vector<double> counts(squares.size());
  double central = 0;
  for (const HeldOutCell& cell : run.held_out) {
    squares[cell.column] += std::pow(cell.guess - cell.truth, 2);
    ++counts[cell.column];
    central += std::abs(cell.quantile - 0.5) < 0.4 ? 1 : 0;
  }
  for (int col = 0; col < run.truth.columns(); ++col) {
    CAPTURE(col);
    CHECK(std::abs(std::sqrt(squares[col] / counts[col]) / run.error(col) - 1) < 0.2);
  }
  CHECK(std::abs(central / static_cast<double>(run.held_out.size()) - 0.8) < 0.07);
}

TEST_CASE("mixture: each way to hide cells trains another model, and all fill well") {
  const Data truth = related_table(300);
  const Data holes = with_scattered_holes(truth);
  std::set<Row> fills;
  for (const Masks masks : {Masks::copy, Masks::learned, Masks::random}) {
    CAPTURE(masks);
    const Imputation run(truth, holes, {.effort = Effort::fast, .masks = masks});
    CHECK(run.relative_error() < 0.35);
    fills.insert(run.filled.values);
  }
  CHECK(fills.size() == 3);
}

}  // namespace
}  // namespace fillnet::testing
