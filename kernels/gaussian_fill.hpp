// Fills each row's holes with their expected value under a Gaussian, given its observed cells o:
//
//   filled = mean + covariance[:, o] inverse(covariance[o, o]) (x[o] - mean[o])
//
// Every row has its own system to solve. The columns come in groups that are taken as independent,
// so the cost is linear in their number: about group_size^2 / 6 multiply-adds per cell.
#pragma once

#include "kernels/backend.hpp"
#include "kernels/matrix.hpp"

namespace fillnet {

inline constexpr int kMaxGroupSize = 64;

// The numbers are the first columns of a row. Groups are runs of `covariance.cols` of them, the
// last perhaps shorter.
struct GaussianFill {
  Matrix<const float> shown;
  Matrix<const float> mean;        // one row per member
  Matrix<const float> covariance;  // per member, row j: of column j with each one in its group

  // A row that the Gaussian was fitted to is filled too well, and a network would learn to trust
  // the fill too much. Where the true value is given, the row's own pull is taken out again.
  Matrix<const float> targets;  // optional
  float row_weight = 0;         // one row's share of the fit

  Matrix<float> filled;  // one column for each number

  constexpr int group_size() const { return covariance.cols; }
  constexpr int groups() const { return divide_up(filled.cols, group_size()); }
};

// As in any regression, the residual of a fit without the row is the fitted one over 1 - leverage.
// `distance` is the squared Mahalanobis distance of the observed cells.
constexpr float gaussian_result(float shown, float expected, float target, float row_weight,
                                float distance) {
  const float leverage = at_most(row_weight * (1 + distance), 0.99f);
  const float left_out = target - (target - expected) / (1 - leverage);
  return is_nan(shown) ? (is_nan(target) ? expected : left_out) : shown;
}

// Rounding must not turn a variance negative.
inline constexpr float kLeastPivot = 1e-7f;

void run_on_cpu(const GaussianFill&, Share);
void run_on_gpu(const GaussianFill&, Gpu&);

}  // namespace fillnet
