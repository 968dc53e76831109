// What a network's outputs say about pixels from 0 to 1. A row of outputs holds a logit z for each
// pixel, and then a second logit t for each.
//
// The mean is m = sigmoid(z), learned by cross-entropy. No distribution on [0, 1] with that mean
// has a variance above m (1 - m), and the pixel's is the share sigmoid(t) of that:
//
//   v = sigmoid(t) m (1 - m)      loss = v - e^2 log sigmoid(t)
//   dloss/dt = (v - e^2) (1 - sigmoid(t))
//
// with e = y - m, and m held fixed in this second loss. It is least when v is the mean of e^2.
#pragma once

#include "kernels/loss.hpp"
#include "kernels/random.hpp"

namespace fillnet {

struct Pixel {
  float z, t;

  FILLNET_HOST_DEVICE float mean() const { return sigmoid(z); }

  struct Loss {
    float loss, z_gradient, t_gradient;
  };

  FILLNET_HOST_DEVICE Loss loss(float y) const {
    const LossAndGradient entropy = BinaryCrossEntropy::at(z, y);
    const float squared_error = entropy.gradient * entropy.gradient;
    const float variance = sigmoid(t) * mean() * (1 - mean());
    return {entropy.loss + variance + squared_error * softplus(-t), entropy.gradient,
            (variance - squared_error) * (1 - sigmoid(t))};
  }

  // Phi((Phi^-1(m) + sqrt(r) noise) / sqrt(1 - r)) has the mean m, and runs from a spike at r = 0
  // to black or white at r = 1. At m = 1/2 its variance is v if r = sin(sigmoid(t) pi / 2). A
  // sigmoid stands in for Phi, and a cubic for the sine.
  FILLNET_HOST_DEVICE float draw(uint32_t word) const {
    const float share = sigmoid(t);
    const float r = share * polynomial(share, 1.5708f, -0.1416f, -0.4292f);
    return sigmoid((z + 1.702f * sqrtf(r) * to_normal(word)) / sqrtf(at_least(1 - r, 1e-4f)));
  }
};

struct PixelHead {
  Matrix<const float> outputs;

  constexpr int pixels() const { return outputs.cols / 2; }
  constexpr Pixel pixel(int row, int cell) const {
    return {outputs[row][cell], outputs[row][pixels() + cell]};
  }
};

// The loss summed over the pixels that have a target, and averaged over a member's rows.
struct PixelLoss {
  PixelHead head;
  Matrix<const float> targets;
  Operand gradients;
  float* row_losses = nullptr;  // added to

  FILLNET_HOST_DEVICE static Pixel::Loss of(Pixel pixel, float target, float scale) {
    const float weight = is_nan(target) ? 0 : scale;
    const Pixel::Loss whole = pixel.loss(is_nan(target) ? 0 : target);
    return {weight * whole.loss, weight * whole.z_gradient, weight * whole.t_gradient};
  }
};

void run_on_cpu(const PixelLoss&, Share);
void run_on_gpu(const PixelLoss&, Gpu&);

}  // namespace fillnet
