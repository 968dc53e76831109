#include "kernels/column_sums.hpp"
#include "kernels/cuda/launch.cuh"
#include "kernels/cuda/quad.cuh"

namespace fillnet {
namespace cuda {

// A block takes a strip of 32 columns. Its threads each add up every 64th row, and then combine
// their sums pairwise in shared memory.
constexpr int kStripQuads = 8;
constexpr int kStripRows = 64;
constexpr int kLoads = 16;  // under way at once in each thread, as so few threads must fill the bus

template <class T>
__global__ void __launch_bounds__(kStripQuads* kStripRows) column_sums(ColumnSums k) {
  __shared__ Quad partial[kStripRows][kStripQuads];
  const unsigned x = threadIdx.x;
  const unsigned y = threadIdx.y;
  const size_t col = 4 * (size_t{blockIdx.x} * kStripQuads + x);
  const size_t stride = k.input.stride();
  const T* const input = k.input.as<T>().member(static_cast<int>(blockIdx.y));

  Quad sum{};
  for (int first = static_cast<int>(y); col < stride && first < k.input.rows;
       first += kLoads * kStripRows) {
    decltype(load_packed(input)) rows[kLoads] = {};
    FILLNET_UNROLL
    for (int j = 0; j < kLoads; ++j) {
      const int row = first + j * kStripRows;
      if (row < k.input.rows) rows[j] = load_packed(input + row * stride + col);
    }
    FILLNET_UNROLL
    for (const auto& row : rows) {
      const Quad values = widened(row);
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
  cuda::launch(k.input.is_bf16 ? cuda::column_sums<Bf16> : cuda::column_sums<float>, grid,
               dim3(cuda::kStripQuads, cuda::kStripRows), gpu.stream(), k);
}

}  // namespace fillnet
