#include "missingness/mask_measures.hpp"

#include <cmath>
#include <functional>
#include <numeric>

namespace fillnet {
namespace {

double covariance(const std::vector<double>& a, const std::vector<double>& b) {
  const auto count = static_cast<double>(a.size());
  const double mean_a = std::reduce(a.begin(), a.end()) / count;
  const double mean_b = std::reduce(b.begin(), b.end()) / count;
  double sum = 0;
  for (size_t j = 0; j < a.size(); ++j) sum += (a[j] - mean_a) * (b[j] - mean_b);
  return sum / count;
}

}  // namespace

std::vector<double> average_mask(const Holes& holes) {
  std::vector<double> shares(holes.cols);
  for (int i = 0; i < holes.rows; ++i) {
    std::ranges::transform(shares, holes[i], shares.begin(), std::plus());
  }
  for (double& share : shares) share /= holes.rows;
  return shares;
}

double runs_per_row(const Holes& holes) {
  double runs = 0;
  for (int i = 0; i < holes.rows; ++i) {
    const auto row = holes[i];
    runs += std::transform_reduce(row.begin() + 1, row.end(), row.begin(), int{row[0]}, std::plus(),
                                  std::greater());
  }
  return runs / holes.rows;
}

MaskMeasures compare_masks(const Holes& truth, const Holes& learned) {
  const std::vector<double> a = average_mask(truth);
  const std::vector<double> b = average_mask(learned);
  double squares = 0;
  for (size_t j = 0; j < a.size(); ++j) squares += (a[j] - b[j]) * (a[j] - b[j]);
  const double spreads = std::sqrt(covariance(a, a) * covariance(b, b));
  const int64_t agreements =
      std::transform_reduce(truth.hidden.begin(), truth.hidden.end(), learned.hidden.begin(),
                            int64_t{0}, std::plus(), std::equal_to());
  return {.rmse = std::sqrt(squares / truth.cols),
          .correlation = spreads > 0 ? covariance(a, b) / spreads : 0,
          .accuracy = static_cast<double>(agreements) / static_cast<double>(truth.hidden.size())};
}

}  // namespace fillnet
