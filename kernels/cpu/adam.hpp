#pragma once

#include "kernels/adam.hpp"

namespace fillnet::cpu {

// Updates `count` weights from index `first`. Call it from vectorised code.
inline void adam_run(AdamStep step, const AdamTensor& tensor, size_t first, int count,
                     const float* gradients) {
  float* const weights = tensor.weights.data + first;
  float* const means = tensor.means + first;
  float* const squares = tensor.squares + first;
  if (tensor.rounded == nullptr) {
#pragma omp simd
    for (int i = 0; i < count; ++i) step.update(gradients[i], weights[i], means[i], squares[i]);
    return;
  }
  Bf16* const rounded = tensor.rounded + first;
#pragma omp simd
  for (int i = 0; i < count; ++i) {
    step.update(gradients[i], weights[i], means[i], squares[i]);
    rounded[i] = weights[i];
  }
}

}  // namespace fillnet::cpu
