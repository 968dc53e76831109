// The cross-entropy of a softmax over each row, fused with its gradient. For targets that sum to 1:
//
//   log p[j] = z[j] - log(sum over k of e^z[k])
//   loss = -(sum over j of y[j] log p[j])        dloss/dz[j] = p[j] - y[j]
//
// The row's largest logit is taken off first, so nothing overflows. The loss is the mean over a
// member's rows. 10 bytes per element with bf16 gradients; on a CPU, bound by the exponentials.
#pragma once

#include "kernels/loss.hpp"

namespace fillnet {

struct SoftmaxLoss {
  Matrix<const float> logits;
  Matrix<const float> targets;
  Operand gradients;
  float* row_losses = nullptr;  // added to; one for each row of each member

  constexpr LossAndGradient at(float chance, float log_chance, float target) const {
    const float scale = 1 / static_cast<float>(logits.rows);
    return {-scale * target * log_chance, scale * (chance - target)};
  }
};

void run_on_cpu(const SoftmaxLoss&, Share);
void run_on_gpu(const SoftmaxLoss&, Gpu&);

}  // namespace fillnet
