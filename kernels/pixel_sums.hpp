// For each image and channel, two sums over the pixels:
//
//   sums = sum of a        products = sum of a b
//
// They are all that batch norm and instance norm need to know of an image, forward and backward,
// and the first gives a convolution's bias its gradient. Memory-bound: one read of each input.
#pragma once

#include "kernels/backend.hpp"
#include "kernels/matrix.hpp"

namespace fillnet {

// All matrices have one member, and a row for each image. The results have a column for each
// channel.
struct PixelSums {
  Operand a;
  Operand b;  // of a's type; it may be a itself
  Matrix<float> sums;
  Matrix<float> products;
};

void run_on_cpu(const PixelSums&, Share);
void run_on_gpu(const PixelSums&, Gpu&);

}  // namespace fillnet
