// The sum down each column, which is a bias's gradient: every row received the same bias.
//
//   sums[j] = sum over i of input[i][j]
//
// The order of the additions is fixed, so the result is the same on every run. Memory-bound: one
// read of the input.
#pragma once

#include "kernels/backend.hpp"
#include "kernels/matrix.hpp"

namespace fillnet {

struct ColumnSums {
  Operand input;
  bool add_to_sums = false;
  Matrix<float> sums;  // one row per member
};

void run_on_cpu(const ColumnSums&, Share);
void run_on_gpu(const ColumnSums&, Gpu&);

}  // namespace fillnet
