#include "api/steady_errors.hpp"

#include <cmath>

#include "models/scaling.hpp"

namespace fillnet {
namespace {

// Sums over a column's cells, in units of its spread. Distances stop at Scaling's fences, or one
// wild outlier would decide the correction.
class Moments {
 public:
  void add_held_out(double error, double distance) {
    const double e = error * error;
    const double d = distance * distance;
    ++held_out_;
    e_ += e;
    d_ += d;
    ee_ += e * e;
    ed_ += e * d;
    dd_ += d * d;
  }
  void add_observed(double distance) {
    ++observed_;
    all_d_ += distance * distance;
  }

  double held_out() const { return held_out_; }

  // The variance of one squared error, over the square of their mean.
  double relative_variance() const { return ee_ / e_ / e_ * held_out_ - 1; }

  double mean_square() const {
    if (held_out_ == 0) return 0;
    const double e = e_ / held_out_;
    const double d = d_ / held_out_;
    const double all_d = all_d_ / observed_;

    // Cells that all lie on a spike show no slope, nor that the rest of the column is filled any
    // better than by the mean.
    const double variance = dd_ / held_out_ - d * d;
    const bool is_spike = variance <= 1e-9 * (all_d - d) * (all_d - d);
    const double slope = is_spike ? 1 : std::max((ed_ / held_out_ - e * d) / variance, 0.);
    if (all_d >= d) return e + std::min(slope, 1.) * (all_d - d);
    return std::max(e - slope * (d - all_d), e * all_d / d);
  }

 private:
  double held_out_ = 0, e_ = 0, d_ = 0, ee_ = 0, ed_ = 0, dd_ = 0;
  double observed_ = 0, all_d_ = 0;
};

double median_of(std::vector<double> values) {
  std::ranges::sort(values);
  return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

void draw_towards(std::span<const double> foreseen, const std::vector<Moments>& moments,
                  std::vector<double>& errors) {
  std::vector<size_t> columns;
  std::vector<double> factors;  // as logarithms
  std::vector<double> relative_variances;
  for (size_t j = 0; j < foreseen.size(); ++j) {
    const double factor = std::log(errors[j] / foreseen[j]);
    if (!std::isfinite(factor) || !std::isfinite(moments[j].relative_variance())) continue;
    columns.push_back(j);
    factors.push_back(factor);
    relative_variances.push_back(moments[j].relative_variance());
  }
  if (columns.size() < 3) return;

  const double common = median_of(factors);
  const double relative_variance = std::max(median_of(relative_variances), 0.);
  std::vector<double> noises;  // the variance that luck gives each factor
  std::vector<double> squared_gaps;
  for (size_t i = 0; i < columns.size(); ++i) {
    noises.push_back(relative_variance / moments[columns[i]].held_out() / 4);
    squared_gaps.push_back((factors[i] - common) * (factors[i] - common));
  }

  // The true factors differ by what luck leaves unexplained, and are taken to by a tenth at least.
  constexpr double kMedianSquare = 0.455;  // of a standard normal
  const double column_variance =
      std::max(median_of(squared_gaps) / kMedianSquare - median_of(noises), 0.1 * 0.1);
  for (size_t i = 0; i < columns.size(); ++i) {
    // A lone column that is far from the others keeps most of its difference.
    const double noise = noises[i];
    const double farthest = 3 * std::sqrt(noise);
    const double move = (common - factors[i]) * noise / (noise + column_variance);
    errors[columns[i]] *= std::exp(std::clamp(move, -farthest, farthest));
  }
}

}  // namespace

std::vector<double> steady_errors(std::span<const HeldOutCell> cells, const Data& trained_on,
                                  std::span<const double> foreseen) {
  const Scaling scaling(trained_on);
  const auto is_number = [&](int column) { return trained_on.schema.levels[column] == 0; };
  std::vector<Moments> moments(trained_on.columns());
  for (const auto& [column, truth, guess, quantile] : cells) {
    if (!is_number(column)) continue;
    moments[column].add_held_out((guess - truth) / scaling.unit(column),
                                 scaling.to_network(column, truth));
  }
  for (int i = 0, rows = trained_on.rows(); i < rows; ++i) {
    const auto row = trained_on[i];
    for (int j = 0; j < std::ssize(row); ++j) {
      if (is_number(j) && !is_hole(row[j])) moments[j].add_observed(scaling.to_network(j, row[j]));
    }
  }

  std::vector<double> errors(moments.size());
  for (int j = 0; j < std::ssize(errors); ++j)
    errors[j] = scaling.unit(j) * std::sqrt(moments[j].mean_square());
  draw_towards(foreseen, moments, errors);
  return errors;
}

}  // namespace fillnet
