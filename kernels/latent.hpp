// The bottleneck of a variational autoencoder: a code drawn from the Gaussian that the encoder
// describes by its mean m and log-variance v, and that Gaussian's distance from the standard one.
//
//   z = m + e^(v/2) noise               KL = (m^2 + e^v - v - 1) / 2
//   dloss/dm = dloss/dz + weight m      dloss/dv = (dloss/dz e^(v/2) noise + weight (e^v - 1)) / 2
//
// A row of `moments` holds all the means and then all the log-variances. Memory-bound: 14 bytes per
// element of the code forward and 18 backward, with bf16.
#pragma once

#include "kernels/backend.hpp"
#include "kernels/matrix.hpp"

namespace fillnet {

struct Gaussian {
  float mean;
  float log_variance;

  FILLNET_HOST_DEVICE float spread() const { return fast_exp(log_variance / 2); }
  FILLNET_HOST_DEVICE float draw(float noise) const { return mean + spread() * noise; }
  FILLNET_HOST_DEVICE float kl() const {
    return (mean * mean + spread() * spread() - log_variance - 1) / 2;
  }
  FILLNET_HOST_DEVICE Gaussian gradient(float noise, float code_gradient, float kl_weight) const {
    return {code_gradient + kl_weight * mean,
            (code_gradient * spread() * noise + kl_weight * (spread() * spread() - 1)) / 2};
  }
};

struct DrawCode {
  Matrix<const float> moments;  // twice as wide as the code
  Matrix<const float> noise;
  float kl_weight = 0;
  Operand code;
  float* row_losses = nullptr;  // optional: each row's weighted KL is added
};

struct DrawCodeBackward {
  Matrix<const float> moments;
  Matrix<const float> noise;
  float kl_weight = 0;
  Operand code_gradients;
  Operand moment_gradients;  // of the same type
};

void run_on_cpu(const DrawCode&, Share);
void run_on_gpu(const DrawCode&, Gpu&);
void run_on_cpu(const DrawCodeBackward&, Share);
void run_on_gpu(const DrawCodeBackward&, Gpu&);

}  // namespace fillnet
