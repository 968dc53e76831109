// Layer normalisation of each row, and its gradient.
//
//   y = (x - mean(x)) r        r = 1 / sqrt(variance(x) + epsilon)
//   dx = r (dy - mean(dy) - y mean(dy y))
//
// There is no gain or bias: the layer that follows can learn both. The backward pass also does a
// residual block's addition, since the gradient that skips the block meets dx here. Memory-bound.
#pragma once

#include "kernels/backend.hpp"
#include "kernels/matrix.hpp"

namespace fillnet {

FILLNET_HOST_DEVICE inline float inverse_spread(float variance) {
  return 1 / sqrtf(variance + 1e-5f);
}

constexpr float layer_norm_gradient(float dy, float y, float r, float mean_dy, float mean_dy_y) {
  return r * (dy - mean_dy - y * mean_dy_y);
}

struct LayerNorm {
  Matrix<const float> input;
  Operand output;
  float* inverse_spreads = nullptr;  // r, one for each row of each member
};

struct LayerNormBackward {
  Operand output;           // y
  Operand output_gradient;  // dy, of y's type
  const float* inverse_spreads = nullptr;
  bool add_to_gradient = false;
  Matrix<float> gradient;  // dx
  Operand rounded;         // the same, of y's type, for the products below
};

void run_on_cpu(const LayerNorm&, Share);
void run_on_gpu(const LayerNorm&, Gpu&);
void run_on_cpu(const LayerNormBackward&, Share);
void run_on_gpu(const LayerNormBackward&, Gpu&);

}  // namespace fillnet
