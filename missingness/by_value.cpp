#include "missingness/by_value.hpp"

#include <numeric>

#include "engine/host_random.hpp"
#include "kernels/mar.hpp"
#include "kernels/quantiles.hpp"
#include "missingness/columns.hpp"

namespace fillnet {
namespace {

// The thesis's constants.
constexpr double kSteepness = 10;  // of the sigmoid that gives MAR's rates
constexpr double kTail = 0.2;      // the share of a column in each of QMNAR's tails
constexpr double kTailHoleChance = 0.8;

// Calls visit(row, col) for every cell, in an order that is kind to the cache when one side of a
// copy is transposed.
template <class Visit>
void for_each_cell(int rows, int cols, Visit visit) {
  constexpr int kRowsAtOnce = 32;
  for (int first = 0; first < rows; first += kRowsAtOnce) {
    for (int j = 0; j < cols; ++j) {
      for (int i = first; i < std::min(first + kRowsAtOnce, rows); ++i) visit(i, j);
    }
  }
}

void share_one_range(std::vector<ColumnSummary>& columns) {
  const std::pair<double, double> range = overall_range(columns);
  for (ColumnSummary& column : columns) {
    if (column.observed > 0) std::tie(column.low, column.high) = range;
  }
}

// A draw of u ~ N(0, covariance + 1e-6 I) that needs no covariance matrix: a combination of the
// centred rows, with Gaussian coefficients, has their covariance.
std::vector<double> draw_like_the_data(const UnitColumns& columns, std::mt19937_64& generator) {
  const auto normal = [&] { return double{to_normal(static_cast<uint32_t>(generator()))}; };
  const int rows = columns.shape.cols;
  std::vector<double> coefficients(rows);
  std::ranges::generate(coefficients, normal);
  const double mean = std::reduce(coefficients.begin(), coefficients.end()) / rows;
  for (double& coefficient : coefficients) coefficient -= mean;  // the same as centring the rows

  std::vector<double> u(columns.shape.rows);
  for (int j = 0; j < columns.shape.rows; ++j) {
    const double sum =
        std::transform_reduce(coefficients.begin(), coefficients.end(), columns[j].begin(), 0.);
    u[j] = sum / std::sqrt(std::max(rows - 1, 1)) + 1e-3 * normal();
  }
  return u;
}

}  // namespace

UnitColumns::UnitColumns(const Data& data, std::span<const int> rows)
    : shape{1, cells_of(data.schema), static_cast<int>(rows.size())},
      values(shape.rows * rows.size()) {
  std::vector<ColumnSummary> columns = summarise_columns(data);
  if (data.schema.image) share_one_range(columns);
  const int channels = channels_of(data.schema);
  for_each_cell(shape.cols, data.columns(), [&](int i, int j) {
    const ColumnSummary& column = columns[j];
    const double value = is_hole(data[rows[i]][j]) ? column.typical : data[rows[i]][j];
    const double unit = (value - column.low) / (column.high - column.low);
    if (!std::isfinite(unit)) return;  // a constant column stays zero
    values[j / channels * rows.size() + i] += static_cast<float>(unit / channels);
  });
}

MarSimulator::MarSimulator(Stream& stream, Mechanism mechanism, const Data& data,
                           std::span<const int> rows, Random random)
    : stream_(stream), is_mnar_(mechanism == Mechanism::mnar) {
  const UnitColumns columns(data, rows);
  values_ = {stream, columns.shape, columns.values};
  auto generator = host_generator(random);
  const auto uniform = [&] { return to_uniform(static_cast<uint32_t>(generator())); };
  for (const double u : draw_like_the_data(columns, generator)) {
    columns_.push_back({.u = u, .weight = 2 * uniform() - 1, .bias = uniform()});
  }
}

void MarSimulator::use_rows(const Data& data, std::span<const int> rows) {
  const UnitColumns columns(data, rows);
  values_ = {stream_, columns.shape, columns.values};
}

Simulator::Range MarSimulator::range() const {
  constexpr double kSaturated = 10 / kSteepness;
  const auto [least, most] = std::ranges::minmax(columns_, {}, &Column::u);
  return {-most.u - kSaturated, -least.u + kSaturated};
}

Holes MarSimulator::simulate(Strength strength, Random random) {
  std::vector<float> numbers;
  for (const auto& [u, weight, bias] : columns_) {
    const float rate = sigmoid(static_cast<float>(kSteepness * (u + strength.amount)));
    numbers.insert(numbers.end(), {rate, weight, bias});
  }
  const Buffer<float> parameters(stream_, {1, values_.rows, 3}, numbers);
  const Buffer<float> psi(stream_, {1, 1, values_.cols});
  const Buffer<float> totals(stream_, Mar::kTotalsShape);
  const Buffer<float> mask(stream_, values_.shape());
  stream_.run(Mar{values_, parameters, is_mnar_, random, psi, totals, mask});

  const std::vector<float> observed = download<float>(stream_, mask);
  Holes holes(mask.cols, mask.rows);
  for_each_cell(holes.rows, holes.cols, [&](int i, int j) {
    holes[i][j] = observed[static_cast<size_t>(j) * holes.rows + i] == 0 ? 1 : 0;
  });
  return holes;
}

QuantileSimulator::QuantileSimulator(Stream& stream, const Data& data, std::span<const int> rows,
                                     Random random)
    : values_(data, rows), order_(values_.shape.rows) {
  const Buffer<float> values(stream, values_.shape, values_.values);
  const Buffer<float> bounds(stream, {1, values.rows, 2});
  const int tail = std::max(static_cast<int>(kTail * values.cols), 1);
  stream.run(Quantiles{values, tail - 1, values.cols - tail, bounds});
  bounds_ = download<float>(stream, bounds);

  std::iota(order_.begin(), order_.end(), 0);
  std::shuffle(order_.begin(), order_.end(), host_generator(random));
}

Holes QuantileSimulator::simulate(Strength strength, Random random) {
  Holes holes(values_.shape.cols, values_.shape.rows);
  auto generator = host_generator(random);
  for (int chosen = 0; chosen < strength.amount; ++chosen) {
    const int j = order_[chosen];
    const double chance = kTailHoleChance * std::min(strength.amount - chosen, 1.);
    const auto bounds = std::span(bounds_).subspan(2 * static_cast<size_t>(j), 2);
    for (int i = 0; i < holes.rows; ++i) {
      const bool in_tail = values_[j][i] <= bounds[0] || values_[j][i] >= bounds[1];
      holes[i][j] = in_tail && to_uniform(static_cast<uint32_t>(generator())) < chance ? 1 : 0;
    }
  }
  return holes;
}

}  // namespace fillnet
