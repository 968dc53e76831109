// A U-Net's skip connection: each pixel's channels from the way down, and then those from the way
// up.
//
//   joined = [ReLU(down), up]
//
// Memory-bound.
#pragma once

#include "kernels/backend.hpp"
#include "kernels/matrix.hpp"

namespace fillnet {

// All matrices have one type and a row for each pixel (see by_pixel). `down` and `up` are equally
// wide.
struct JoinSkip {
  Operand down, up;
  Operand joined;
};

struct JoinSkipBackward {
  Operand down;
  Operand joined_gradient;
  Operand down_gradient, up_gradient;
};

void run_on_cpu(const JoinSkip&, Share);
void run_on_gpu(const JoinSkip&, Gpu&);
void run_on_cpu(const JoinSkipBackward&, Share);
void run_on_gpu(const JoinSkipBackward&, Gpu&);

}  // namespace fillnet
