// Losses on single elements, each fused with its gradient.
//
//   squared error          loss = (z - y)^2            dloss/dz = 2 (z - y)
//   binary cross-entropy   loss = softplus(z) - y z    dloss/dz = sigmoid(z) - y
//
// Cross-entropy takes the logit, not the sigmoid's output, so it stays finite however wrong z is.
// Each row's loss is added to a sum of its own, which needs no atomics and so repeats exactly.
// 10 bytes per element with bf16 gradients. On a CPU the cross-entropy is bound by its arithmetic.
#pragma once

#include "kernels/backend.hpp"
#include "kernels/matrix.hpp"

namespace fillnet {

struct LossAndGradient {
  float loss;
  float gradient;
};

struct SquaredError {
  static constexpr LossAndGradient at(float z, float y) { return {(z - y) * (z - y), 2 * (z - y)}; }
};

struct BinaryCrossEntropy {
  FILLNET_HOST_DEVICE static LossAndGradient at(float z, float y) {
    const float small = fast_exp(-fabsf(z));  // which serves both softplus and sigmoid
    return {at_least(z, 0) + log_one_plus(small) - y * z, (z > 0 ? 1 : small) / (1 + small) - y};
  }
};

// The mean of the loss over a member's elements, times `weight`.
template <class Formula>
struct MeanLoss {
  Matrix<const float> predictions;
  Matrix<const float> targets;
  float weight = 1;
  Operand gradients;
  float* row_losses = nullptr;  // added to; one for each row of each member

  constexpr float scale() const {
    return weight / (static_cast<float>(predictions.rows) * static_cast<float>(predictions.cols));
  }
};

using Mse = MeanLoss<SquaredError>;
using SigmoidBce = MeanLoss<BinaryCrossEntropy>;

void run_on_cpu(const Mse&, Share);
void run_on_gpu(const Mse&, Gpu&);
void run_on_cpu(const SigmoidBce&, Share);
void run_on_gpu(const SigmoidBce&, Gpu&);

}  // namespace fillnet
