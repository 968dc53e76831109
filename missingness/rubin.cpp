#include "missingness/rubin.hpp"

#include <cmath>
#include <numbers>
#include <stdexcept>
#include <unsupported/Eigen/SpecialFunctions>

namespace fillnet {
namespace {

// The chance that Student's t lies further than this from zero.
double both_tails(double t, double df) {
  if (df > 1e7) return std::erfc(std::abs(t) / std::numbers::sqrt2);
  return Eigen::numext::betainc(df / 2, 0.5, df / (df + t * t));
}

// Bisects on the logarithm, since the value explodes as df nears zero.
double critical_value(double tails, double df) {
  double low = 1;
  double high = 1e150;
  for (int step = 0; step < 64; ++step) {
    const double middle = std::sqrt(low * high);
    (both_tails(middle, df) > tails ? low : high) = middle;
  }
  return high;
}

double barnard_rubin(double m, double lambda, double complete_df) {
  const double large_sample = (m - 1) / (lambda * lambda);
  if (std::isinf(complete_df)) return large_sample;
  const double observed = (complete_df + 1) / (complete_df + 3) * complete_df * (1 - lambda);
  return 1 / (1 / large_sample + 1 / observed);
}

}  // namespace

Pooled pool(const std::vector<Estimate>& estimates, double complete_df) {
  if (estimates.size() < 2) throw std::runtime_error("pooling needs two or more estimates");
  const auto m = static_cast<double>(estimates.size());
  double mean = 0;
  double within = 0;
  for (const Estimate& estimate : estimates) {
    mean += estimate.value / m;
    within += estimate.std_error * estimate.std_error / m;
  }
  double between = 0;
  for (const Estimate& estimate : estimates) {
    between += std::pow(estimate.value - mean, 2) / (m - 1);
  }
  const double from_holes = (1 + 1 / m) * between;

  Pooled pooled{mean, std::sqrt(within + from_holes)};
  pooled.riv = from_holes / within;
  pooled.lambda = from_holes / (within + from_holes);
  pooled.df = barnard_rubin(m, pooled.lambda, complete_df);
  pooled.fmi = (pooled.riv + 2 / (pooled.df + 3)) / (pooled.riv + 1);
  pooled.statistic = mean / pooled.std_error;
  pooled.p_value = both_tails(pooled.statistic, pooled.df);
  const double margin = critical_value(0.05, pooled.df) * pooled.std_error;
  pooled.low = mean - margin;
  pooled.high = mean + margin;
  return pooled;
}

}  // namespace fillnet
