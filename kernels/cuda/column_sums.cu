#include "kernels/column_sums.hpp"
#include "kernels/cuda/launch.cuh"
#include "kernels/cuda/quad.cuh"

namespace fillnet {
namespace cuda {

// A block takes a strip of 32 columns. Its threads each add up every 64th row, and then combine
// their sums pairwise in shared memory.
constexpr int kStripQuads = 8;
constexpr int kStripRows = 64;

__global__ void column_sums(ColumnSums k) {
  __shared__ Quad partial[kStripRows][kStripQuads];
  const unsigned x = threadIdx.x;
  const unsigned y = threadIdx.y;
  const size_t col = 4 * (size_t{blockIdx.x} * kStripQuads + x);
  const size_t stride = k.input.stride();
  const size_t start = blockIdx.y * k.input.member_size();

  Quad sum{};
  if (col < stride) {
#pragma unroll 4
    for (int row = static_cast<int>(y); row < k.input.rows; row += kStripRows) {
      const Quad values = load(k.input, start + row * stride + col);
      for (int i = 0; i < 4; ++i) sum[i] += values[i];
    }
  }
  for (unsigned half = kStripRows / 2; half > 0; half /= 2) {
    if (y >= half && y < 2 * half) partial[y][x] = sum;
    __syncthreads();
    if (y < half) {
      for (int i = 0; i < 4; ++i) sum[i] += partial[y + half][x][i];
    }
  }

  if (y > 0 || col >= stride) return;
  float* const sums = k.sums[static_cast<int>(blockIdx.y)] + col;
  const Quad before = k.add_to_sums ? load(sums) : Quad{};
  for (int i = 0; i < 4; ++i) sum[i] += before[i];
  store(sums, sum);
}

}  // namespace cuda

void run_on_gpu(const ColumnSums& k, Gpu& gpu) {
  const dim3 grid(divide_up(k.input.cols, 4 * cuda::kStripQuads), k.input.members);
  cuda::launch(cuda::column_sums, grid, dim3(cuda::kStripQuads, cuda::kStripRows), gpu.stream(), k);
}

}  // namespace fillnet
