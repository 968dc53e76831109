// A bias's gradient reads a matrix once. The difficulty is that the sums run down the columns while
// memory runs along the rows, and that there are far fewer columns than a GPU has threads.
#include "bench/ladder/ladder.hpp"
#include "bench/ladder/threads.cuh"

namespace fillnet::ladder {
namespace {

__device__ float sum_of_rows(const Operand& input, int col, int first, int step) {
  float sum = 0;
  if (col >= input.cols) return sum;
  for (int row = first; row < input.rows; row += step) sum += get(input, row, col);
  return sum;
}

// A thread walks down each column. Neighbouring threads read neighbouring addresses, as they
// should. Limit: a few thousand threads leave most of the GPU idle, and each spends its time
// waiting.
__global__ void sum_by_thread(ColumnSums k) {
  put(k.sums, 0, my_x(), sum_of_rows(k.input, my_x(), 0, 1));
}

void thread_per_column(const ColumnSums& k, Gpu& gpu) {
  launch_threads(sum_by_thread, dim3(k.input.cols, 1, k.input.members), kBlock, gpu, k);
}

// Fix: 32 times the threads. A warp's lanes share out a column, and add up their sums by shuffles.
// Limit: the lanes now read 32 different rows. Memory comes in sectors of 32 bytes, so a warp
// fetches 32 sectors and uses one element of each.
__global__ void sum_by_warp(ColumnSums k) {
  const float sum = cuda::warp_sum(sum_of_rows(k.input, my_y(), cuda::my_lane(), kWarp));
  if (cuda::my_lane() == 0) put(k.sums, 0, my_y(), sum);
}

void warp_per_column(const ColumnSums& k, Gpu& gpu) {
  launch_threads(sum_by_warp, dim3(kWarp, k.input.cols, k.input.members),
                 dim3(kWarp, kBlock / kWarp), gpu, k);
}

// Fix: as many threads, but a warp lies along a row again. A column's threads are then in different
// warps, and meet in shared memory.
// Limit: a load brings one element, so too few bytes are on their way to keep the memory busy.
constexpr int kWarps = 32;

__global__ void __launch_bounds__(kWarps* kWarp) sum_by_strip(ColumnSums k) {
  __shared__ float partial[kWarps][kWarp];
  partial[threadIdx.y][threadIdx.x] = sum_of_rows(k.input, my_x(), my_y(), kWarps);
  __syncthreads();
  if (threadIdx.y > 0) return;
  float sum = 0;
  for (const auto& of_warp : partial) sum += of_warp[threadIdx.x];
  put(k.sums, 0, my_x(), sum);
}

void coalesced_strips(const ColumnSums& k, Gpu& gpu) {
  launch_threads(sum_by_strip, dim3(k.input.cols, kWarps, k.input.members), dim3(kWarp, kWarps),
                 gpu, k);
}

}  // namespace

// The top is kernels/cuda/column_sums.cu.
// Fix: a load brings four elements, a thread starts 16 loads before it uses one, and the threads'
// sums are combined as a tree.
// Limit: one block for 32 columns. Sharing the rows among blocks would take a second launch, or
// atomics, whose order and so whose rounding changes from run to run.
std::vector<Rung<ColumnSums>> column_sums_rungs() {
  return {{"thread_per_column", thread_per_column},
          {"warp_per_column", warp_per_column},
          {"coalesced_strips", coalesced_strips},
          {"vector_loads", run_on_gpu}};
}

}  // namespace fillnet::ladder
