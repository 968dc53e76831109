// A non-linearity followed by dropout, in place, and the gradient of the two.
//
//   ReLU      y = z > 0 ? z : leak z       dy/dz = y > 0 ? 1 : leak
//   sigmoid   y = 1 / (1 + e^-z)           dy/dz = y (1 - y)
//   dropout   y = dropped ? 0 : y / (1 - rate)
//
// Each derivative follows from the output alone, and a dropped unit is one whose output is zero. So
// the backward pass needs neither z nor a stored mask. Memory-bound: two accesses per element
// forward and three backward.
#pragma once

#include "kernels/backend.hpp"
#include "kernels/matrix.hpp"
#include "kernels/random.hpp"

namespace fillnet {

// dy/dz, given y.
struct SigmoidSlope {
  static constexpr float at(float y) { return y * (1 - y); }
};

struct ReluSlope {
  float negative, zero, positive;

  constexpr float at(float y) const {
    const float otherwise = y < 0 ? negative : zero;
    return y > 0 ? positive : otherwise;
  }
};

struct Activation {
  bool is_sigmoid = false;
  float leak = 1;     // the slope below zero: 0 is a ReLU, and 1 no activation at all
  float dropout = 0;  // rounded down to 256ths, so that one random byte decides a unit

  static constexpr Activation none() { return {}; }
  static constexpr Activation relu(float dropout = 0) { return {false, 0, dropout}; }
  static constexpr Activation leaky(float leak, float dropout = 0) {
    return {false, leak, dropout};
  }
  static constexpr Activation sigmoid() { return {true, 1, 0}; }

  bool operator==(const Activation&) const = default;

  constexpr int dropped_bytes() const { return static_cast<int>(dropout * 256); }
  constexpr float kept_scale() const { return 256.f / static_cast<float>(256 - dropped_bytes()); }

  FILLNET_HOST_DEVICE float forward(float z, int random_byte) const {
    if (is_sigmoid) return fillnet::sigmoid(z);
    const float y = z > 0 ? z : leak * z;
    return random_byte < dropped_bytes() ? 0 : y * kept_scale();
  }

  constexpr ReluSlope relu_slope() const {
    return {leak * kept_scale(), dropped_bytes() > 0 ? 0 : leak, kept_scale()};
  }

  constexpr float slope_at_output(float y) const {
    return is_sigmoid ? SigmoidSlope::at(y) : relu_slope().at(y);
  }
};

// Element i of a member takes byte i % 4 of random word i / 4, lowest byte first.
struct Activate {
  Activation activation;
  Random random;
  Operand values;  // z in, y out
};

struct ActivateBackward {
  Activation activation;
  Operand outputs;
  Operand gradients;  // dloss/dy in, dloss/dz out
};

void run_on_cpu(const Activate&, Share);
void run_on_gpu(const Activate&, Gpu&);
void run_on_cpu(const ActivateBackward&, Share);
void run_on_gpu(const ActivateBackward&, Gpu&);

}  // namespace fillnet
