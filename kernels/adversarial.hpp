// The losses of a GAN's critic D, each fused with its gradient.
#pragma once

#include "kernels/loss.hpp"

namespace fillnet {

enum class Contest { least_squares, wasserstein };

// The mean, over a member's rows, of how far each verdict d is from the one that is wanted:
//
//                    real         fake
//   least squares    (d - 1)^2    d^2
//   Wasserstein      -d           d
//
// A critic wants the truth, and a generator wants its fakes called real. Bound by its launch.
struct VerdictLoss {
  Matrix<const float> verdicts;  // one column
  Contest contest = Contest::least_squares;
  bool wants_real = true;
  float weight = 1;
  Matrix<const float> row_weights;  // optional; its elements, in order, are one for each verdict
  Operand gradients;
  float* row_losses = nullptr;  // optional; added to

  constexpr LossAndGradient at(int row) const {
    float scale = weight / static_cast<float>(verdicts.rows);
    if (row_weights) scale *= row_weights[row / row_weights.cols][row % row_weights.cols];
    const float d = verdicts[row][0];
    const float sign = wants_real ? -1.f : 1.f;
    const LossAndGradient unit = contest == Contest::wasserstein
                                     ? LossAndGradient{sign * d, sign}
                                     : SquaredError::at(d, wants_real ? 1 : 0);
    return {scale * unit.loss, scale * unit.gradient};
  }
};

// The gradient of a penalty on each row's slope g = dD/dx, averaged over a member's rows:
//
//   penalty = weight (|g| - target)^2        dpenalty/dg = 2 weight (|g| - target) g / |g|
//
// A target of 1 is WGAN-GP's penalty, and one of 0 is R1. Memory-bound.
struct SlopePenalty {
  Matrix<const float> slopes;
  float target = 0;
  float weight = 1;
  Operand gradients;

  FILLNET_HOST_DEVICE float factor(float sum_of_squares) const {
    const float length = sqrtf(at_least(sum_of_squares, 1e-20f));
    return 2 * weight / static_cast<float>(slopes.rows) * (length - target) / length;
  }
};

void run_on_cpu(const VerdictLoss&, Share);
void run_on_gpu(const VerdictLoss&, Gpu&);
void run_on_cpu(const SlopePenalty&, Share);
void run_on_gpu(const SlopePenalty&, Gpu&);

}  // namespace fillnet
