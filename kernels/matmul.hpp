// A matrix product for each member, finished while the result is still in registers.
//
//   output = relu(a b + bias + output)      where a and b may be transposed, and the rest is
//   optional
//
// A fully-connected layer Y = X W + bias is three of these: the forward pass, dX = dY W', and
// dW = X' dY. cuBLASLt and oneDNN do the work. Compute-bound from a few hundred rows; below that,
// reading the weights sets the pace.
#pragma once

#include "kernels/backend.hpp"
#include "kernels/matrix.hpp"

namespace fillnet {

struct Matmul {
  Operand a;
  bool transpose_a = false;
  Operand b;  // of a's type
  bool transpose_b = false;
  Operand bias;  // one row per member, of the output's type
  bool add_to_output = false;
  bool relu = false;
  Operand output;  // fp32, or of a's type

  int depth() const { return transpose_a ? a.rows : a.cols; }
};

void run_on_cpu(const Matmul&, Share);
void run_on_gpu(const Matmul&, Gpu&);

}  // namespace fillnet
