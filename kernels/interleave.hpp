// Between two images side by side in a row, and one image with twice the channels. Memory-bound.
#pragma once

#include "kernels/backend.hpp"
#include "kernels/matrix.hpp"

namespace fillnet {

// pairs[2 i] = halves[i]      pairs[2 i + 1] = halves[count + i]
struct Interleave {
  Operand halves;
  Operand pairs;  // of the same shape and type
};

// halves[i] = pairs[2 i] + offsets[i]      halves[count + i] = pairs[2 i + 1]
struct Deinterleave {
  Matrix<const float> pairs;
  Matrix<const float> offsets;
  Matrix<float> halves;
};

void run_on_cpu(const Interleave&, Share);
void run_on_gpu(const Interleave&, Gpu&);
void run_on_cpu(const Deinterleave&, Share);
void run_on_gpu(const Deinterleave&, Gpu&);

}  // namespace fillnet
