// Expected errors from few held-out cells.
#include "api/steady_errors.hpp"

#include <doctest/doctest.h>

#include <cmath>
#include <random>

namespace fillnet::test {
namespace {

Data one_column(std::vector<double> values) {
  return {.schema = {{0}}, .values = std::move(values)};
}

// The first 40 values, each guessed as `guess` says.
template <class Guess>
double error_from_first(const Data& data, Guess guess) {
  std::vector<HeldOutCell> cells;
  for (int i = 0; i < 40; ++i) cells.push_back({0, data[i][0], guess(i, data[i][0]), kHole});
  return steady_errors(cells, data, {})[0];
}

TEST_CASE("rare huge values count as often as they occur, however many were held out") {
  for (const int held_out : {0, 1, 8}) {
    CAPTURE(held_out);
    std::vector<double> values(1000);
    std::fill_n(values.begin() + 40 - held_out, 10, 100);
    const double error = error_from_first(one_column(values), [](int, double) { return 0.; });
    CHECK(error == doctest::Approx(10).epsilon(0.02));  // the plain figures are 0, 16 and 45
  }
}

TEST_CASE("errors that do not grow with the value are left alone, even beside a wild outlier") {
  std::vector<double> values(1000);
  for (int i = 0; i < 1000; ++i) values[i] = i * 37 % 101;
  const auto off_by_two = [](int i, double truth) { return truth + (i % 2 == 0 ? 2 : -2); };
  CHECK(error_from_first(one_column(values), off_by_two) == doctest::Approx(2).epsilon(1e-3));
  values.back() = 1e12;
  CHECK(error_from_first(one_column(values), off_by_two) == doctest::Approx(2).epsilon(1e-3));
}

// The true error of column j is j + 1, and the model foresees half of that. But the last is exact.
TEST_CASE("what the model foresees steadies the columns, though it is off in all of them") {
  constexpr int kColumns = 30;
  std::mt19937_64 generator(1);
  std::normal_distribution<double> normal;
  Data data{.schema = {std::vector<int>(kColumns + 1)}};
  data.values.resize(size_t{200} * data.columns());
  for (double& value : data.values) value = 1000 * normal(generator);
  std::vector<double> foreseen(kColumns + 1, 1);
  std::vector<HeldOutCell> cells{{kColumns, data[0][kColumns], data[0][kColumns], kHole},
                                 {kColumns, data[1][kColumns], data[1][kColumns], kHole}};
  for (int j = 0; j < kColumns; ++j) {
    foreseen[j] = (j + 1) / 2.;
    for (int i = 0; i < 15; ++i)
      cells.push_back({j, data[i][j], data[i][j] + (j + 1) * normal(generator), kHole});
  }
  const auto miss = [&](const std::vector<double>& errors) {
    double sum = 0;
    for (int j = 0; j < kColumns; ++j) sum += std::abs(errors[j] / (j + 1) - 1);
    return sum / kColumns;
  };
  const std::vector<double> errors = steady_errors(cells, data, foreseen);
  CHECK(miss(errors) < 0.7 * miss(steady_errors(cells, data, {})));
  CHECK(errors.back() == 0);
}

}  // namespace
}  // namespace fillnet::test
