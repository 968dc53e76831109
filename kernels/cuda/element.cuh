// Single elements of an operand, for kernels whose columns do not line up in fours.
#pragma once

#include <cuda_runtime.h>

#include "kernels/matrix.hpp"

namespace fillnet::cuda {

__device__ inline float element(const Operand& matrix, int row, int col) {
  if (matrix.is_bf16) return matrix.as<Bf16>()[row][col];
  return matrix.as<float>()[row][col];
}

__device__ inline void set_element(const Operand& matrix, int row, int col, float value) {
  if (matrix.is_bf16) {
    matrix.as<Bf16>()[row][col] = value;
  } else {
    matrix.as<float>()[row][col] = value;
  }
}

}  // namespace fillnet::cuda
