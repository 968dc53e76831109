// Adam with decoupled weight decay, as in PyTorch's AdamW. At step t, counted from 1:
//
//   m = b1 m + (1 - b1) g
//   v = b2 v + (1 - b2) g^2
//   w = w (1 - rate decay) - rate (m / (1 - b1^t)) / (sqrt(v / (1 - b2^t)) + epsilon)
//
// The same pass writes the bf16 copy of w that the products read. Memory-bound: 30 bytes per
// weight.
#pragma once

#include "kernels/backend.hpp"
#include "kernels/matrix.hpp"

namespace fillnet {

// Everything that is the same for all weights within a step.
struct AdamStep {
  float beta1, beta2, step_size, epsilon, shrink;

  FILLNET_HOST_DEVICE void update(float gradient, float& weight, float& mean, float& square) const {
    mean = beta1 * mean + (1 - beta1) * gradient;
    square = beta2 * square + (1 - beta2) * gradient * gradient;
    weight = shrink * weight - step_size * mean / (sqrtf(square) + epsilon);
  }
};

struct AdamSettings {
  float learning_rate = 1e-3f;
  float beta1 = 0.9f;
  float beta2 = 0.999f;
  float epsilon = 1e-8f;
  float weight_decay = 0;
  int warmup_steps = 0;  // the rate climbs from zero over these
  int decay_steps = 0;   // if set, the rate falls in a straight line to zero at this step

  FILLNET_HOST_DEVICE AdamStep after(uint32_t steps_done) const {
    const auto t = static_cast<float>(steps_done + 1);
    float rate = learning_rate;
    if (warmup_steps > 0) rate *= at_most(t / static_cast<float>(warmup_steps), 1);
    if (decay_steps > 0) rate *= at_least(1 - (t - 1) / static_cast<float>(decay_steps), 0);

    // Both bias corrections move out of the per-weight formula.
    const float first = -expm1f(t * logf(beta1));
    const float second = sqrtf(-expm1f(t * logf(beta2)));
    return {beta1, beta2, rate * second / first, epsilon * second, 1 - rate * weight_decay};
  }
};

// One tensor with all that Adam keeps beside it, in the same layout.
struct AdamTensor {
  Matrix<float> weights;
  Bf16* rounded = nullptr;  // optional
  float* gradients = nullptr;
  float* means = nullptr;
  float* squares = nullptr;
};

struct AdamUpdate {
  AdamSettings settings;
  const uint32_t* steps = nullptr;  // done so far; on the device, one per member
  AdamTensor tensor;
};

void run_on_cpu(const AdamUpdate&, Share);
void run_on_gpu(const AdamUpdate&, Gpu&);

}  // namespace fillnet
