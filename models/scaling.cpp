#include "models/scaling.hpp"

#include <stdexcept>

#include "missingness/columns.hpp"

namespace fillnet {

namespace {

constexpr double kLargest = std::numeric_limits<double>::max();

// The bulk is the middle 96% of a sample, or all but its two ends if that is less. Skewed data
// seldom reaches ten times the bulk's width beyond it.
std::pair<double, double> fences(const Data& data, int column) {
  constexpr int kSample = 4096;
  const int stride = data.rows() / kSample + 1;
  std::vector<double> values;
  for (int row = 0; row < data.rows(); row += stride) {
    if (!is_hole(data[row][column])) values.push_back(data[row][column]);
  }
  const auto tail = std::max<ptrdiff_t>(std::ssize(values) / 50, 1);
  if (std::ssize(values) < 8 * tail) return {-kLargest, kLargest};
  std::ranges::nth_element(values, values.begin() + tail);
  const double low = values[tail];
  std::ranges::nth_element(values, values.end() - 1 - tail);
  const double high = values.end()[-1 - tail];
  if (low == high) return {-kLargest, kLargest};
  return {std::max(low - 10 * (high - low), -kLargest),
          std::min(high + 10 * (high - low), kLargest)};
}

}  // namespace

Scaling::Scaling(const Data& data)
    : centres_(data.columns(), 0),
      scales_(data.columns(), 1),
      lows_(data.columns(), -kLargest),
      highs_(data.columns(), kLargest),
      tail_units_(data.columns(), 0) {
  data.schema.image ? scale_pixels(data) : scale_numbers(data);
}

void Scaling::scale_pixels(const Data& data) {
  const auto [low, high] = overall_range(summarise_columns(data));
  if (low > high) throw std::runtime_error("the images have no observed pixel");
  std::ranges::fill(centres_, low);
  if (high > low) std::ranges::fill(scales_, high - low);
}

void Scaling::scale_numbers(const Data& data) {
  for (int j = 0; j < data.columns(); ++j) {
    if (data.schema.levels[j] == 0) std::tie(lows_[j], highs_[j]) = fences(data, j);
  }
  std::vector<int> beyond(data.columns());
  for (int i = 0, rows = data.rows(); i < rows; ++i) {
    const auto row = data[i];
    for (size_t j = 0; j < row.size(); ++j)
      beyond[j] += row[j] < lows_[j] || row[j] > highs_[j] ? 1 : 0;
  }

  const std::vector<ColumnSummary> columns = summarise_columns(data, lows_, highs_);
  for (int j = 0; j < data.columns(); ++j) {
    if (data.schema.levels[j] > 0) continue;
    centres_[j] = columns[j].typical;
    if (columns[j].spread > 0) scales_[j] = columns[j].spread;
    if (beyond[j] > 2) tail_units_[j] = (highs_[j] - lows_[j]) / 10;
  }
}

Scaling::Scaling(const Schema& schema, const Tensors& tensors)
    : centres_(doubles(tensors, "scaling.centres", {schema.columns()})),
      scales_(doubles(tensors, "scaling.scales", {schema.columns()})),
      lows_(doubles(tensors, "scaling.lows", {schema.columns()})),
      highs_(doubles(tensors, "scaling.highs", {schema.columns()})),
      tail_units_(doubles(tensors, "scaling.tail_units", {schema.columns()})) {}

double Scaling::from_network(int column, float value) const {
  double result = centres_[column] + scales_[column] * value;
  if (const double unit = tail_units_[column]; unit > 0) {
    const double fenced = std::min(std::max(result, lows_[column]), highs_[column]);
    const double beyond = result - fenced;
    constexpr double kMostPower = 300;  // far from overflow
    if (beyond != 0)
      result =
          fenced +
          std::copysign(unit * std::expm1(std::min(std::abs(beyond) / unit, kMostPower)), beyond);
  }
  if (!std::isfinite(result)) throw std::runtime_error("the model gave a value that is not finite");
  return result;
}

void Scaling::save(Tensors& tensors) const {
  tensors["scaling.centres"] = vector_tensor(centres_);
  tensors["scaling.scales"] = vector_tensor(scales_);
  tensors["scaling.lows"] = vector_tensor(lows_);
  tensors["scaling.highs"] = vector_tensor(highs_);
  tensors["scaling.tail_units"] = vector_tensor(tail_units_);
}

}  // namespace fillnet
