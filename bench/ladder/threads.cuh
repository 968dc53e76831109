// How the rungs find their elements. The grid's z is always the member of the ensemble.
#pragma once

#include "kernels/cuda/element.cuh"
#include "kernels/cuda/launch.cuh"

namespace fillnet::ladder {

using cuda::kBlock;
using cuda::kWarp;

// The thread's place in the whole grid. A warp is 32 neighbours along x.
__device__ inline int my_x() { return static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x); }
__device__ inline int my_y() { return static_cast<int>(blockIdx.y * blockDim.y + threadIdx.y); }
__device__ inline int my_member() { return static_cast<int>(blockIdx.z); }

__device__ inline float get(const Operand& matrix, int row, int col) {
  return cuda::element(matrix, my_member() * matrix.rows + row, col);
}

// Writes nothing outside the matrix, where the last blocks have threads to spare.
__device__ inline void put(const Operand& matrix, int row, int col, float value) {
  if (row >= matrix.rows || col >= matrix.cols) return;
  matrix.as<float>()[my_member() * matrix.rows + row][col] = value;
}

// Enough blocks of this shape for `threads` along x and y, for each of its z members.
template <class Arguments>
void launch_threads(void (*kernel)(Arguments), dim3 threads, dim3 block, Gpu& gpu,
                    const Arguments& arguments) {
  const dim3 grid(divide_up(threads.x, block.x), divide_up(threads.y, block.y), threads.z);
  cuda::launch(kernel, grid, block, gpu.stream(), arguments);
}

}  // namespace fillnet::ladder
