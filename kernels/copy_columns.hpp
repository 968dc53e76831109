// Copies a run of columns between matrices with the same rows, from either of fp32 and bf16 to
// either. It puts a network's inputs side by side, and takes their gradients apart. Memory-bound.
#pragma once

#include "kernels/backend.hpp"
#include "kernels/matrix.hpp"

namespace fillnet {

struct CopyColumns {
  Operand input;
  int input_start = 0;
  Operand output;
  int output_start = 0;
  int count = 0;
};

void run_on_cpu(const CopyColumns&, Share);
void run_on_gpu(const CopyColumns&, Gpu&);

}  // namespace fillnet
