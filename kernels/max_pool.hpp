// The largest value of each channel in each 2 x 2 square of pixels, and its gradient, which goes to
// the first of the square's pixels that has that value. An odd side ends in half a square.
// Memory-bound.
#pragma once

#include "kernels/backend.hpp"
#include "kernels/image_size.hpp"

namespace fillnet {

// Where a square's pixels lie in the fine image. Half a square names its pixels twice.
struct PoolSquare {
  int corners[4];

  constexpr PoolSquare(ImageSize fine, int pixel) : corners() {
    const int across = divide_up(fine.width, 2);
    const int y = pixel / across * 2;
    const int x = pixel % across * 2;
    const int below = y + 1 < fine.height ? y + 1 : y;
    const int right = x + 1 < fine.width ? x + 1 : x;
    corners[0] = fine.at(y, x);
    corners[1] = fine.at(y, right);
    corners[2] = fine.at(below, x);
    corners[3] = fine.at(below, right);
  }
};

constexpr float largest_of(float a, float b, float c, float d) {
  return at_least(at_least(a, b), at_least(c, d));
}

constexpr int first_largest(float a, float b, float c, float d) {
  const float largest = largest_of(a, b, c, d);
  const int upper = a == largest ? 0 : 1;
  const int lower = c == largest ? 2 : 3;
  return at_least(a, b) == largest ? upper : lower;
}

// All matrices have one type, one member, and a row for each image. The channels are a multiple of
// kChannelMultiple.
struct MaxPool {
  ImageSize size;  // of the input
  Operand input;
  Operand output;
};

struct MaxPoolBackward {
  ImageSize size;
  Operand input;
  Operand output_gradient;
  Operand input_gradient;
};

void run_on_cpu(const MaxPool&, Share);
void run_on_gpu(const MaxPool&, Gpu&);
void run_on_cpu(const MaxPoolBackward&, Share);
void run_on_gpu(const MaxPoolBackward&, Gpu&);

}  // namespace fillnet
