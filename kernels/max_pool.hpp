// The largest value of each channel in each 2 x 2 square of pixels, and its gradient, which goes to
// the first of the square's pixels that has that value. An odd side ends in half a square.
// Memory-bound.
#pragma once

#include "kernels/backend.hpp"
#include "kernels/image_shape.hpp"

namespace fillnet {

// Where a square's pixels lie in the fine image. Half a square names its pixels twice.
struct PoolSquare {
  int corners[4];

  // `y` and `x` are the square's place in the pooled image.
  constexpr PoolSquare(ImageShape fine, int y, int x) : corners() {
    const int below = 2 * y + 1 < fine.height ? 2 * y + 1 : 2 * y;
    const int right = 2 * x + 1 < fine.width ? 2 * x + 1 : 2 * x;
    corners[0] = fine.at(2 * y, 2 * x);
    corners[1] = fine.at(2 * y, right);
    corners[2] = fine.at(below, 2 * x);
    corners[3] = fine.at(below, right);
  }
};

constexpr float largest_of(float a, float b, float c, float d) {
  return at_least(at_least(a, b), at_least(c, d));
}

// Gives the gradient to the first of the largest, and zero to the others. It is written with masks
// of bits, since GCC makes branches of nested choices and then vectorises them badly.
FILLNET_HOST_DEVICE inline void hand_to_largest(float gradient, float a, float b, float c, float d,
                                                float (&to)[4]) {
  const auto ones_if = [](bool condition) { return 0u - static_cast<uint32_t>(condition); };
  const uint32_t upper = to_bits(gradient) & ones_if(at_least(a, b) >= at_least(c, d));
  const uint32_t lower = to_bits(gradient) ^ upper;
  to[0] = from_bits(upper & ones_if(a >= b));
  to[1] = from_bits(upper ^ to_bits(to[0]));
  to[2] = from_bits(lower & ones_if(c >= d));
  to[3] = from_bits(lower ^ to_bits(to[2]));
}

// All matrices have one type, one member, and a row for each image. The channels are a multiple of
// kChannelMultiple.
struct MaxPool {
  ImageShape size;  // of the input
  Operand input;
  Operand output;
};

struct MaxPoolBackward {
  ImageShape size;
  Operand input;
  Operand output_gradient;
  Operand input_gradient;
};

void run_on_cpu(const MaxPool&, Share);
void run_on_gpu(const MaxPool&, Gpu&);
void run_on_cpu(const MaxPoolBackward&, Share);
void run_on_gpu(const MaxPoolBackward&, Gpu&);

}  // namespace fillnet
