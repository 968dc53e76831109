// The one place where kernels are launched, and the launch shapes that they share.
#pragma once

#include <functional>

#include "kernels/cuda/gpu.cuh"
#include "kernels/matrix.hpp"

namespace fillnet::cuda {

inline constexpr int kWarp = 32;
inline constexpr int kBlock = 256;

// Without nvcc, the tests' emulator supplies this function.
template <class Arguments>
void launch(void (*kernel)(Arguments), dim3 grid, dim3 block, cudaStream_t stream,
            const Arguments& arguments);

#ifdef __CUDACC__
template <class Arguments>
void launch(void (*kernel)(Arguments), dim3 grid, dim3 block, cudaStream_t stream,
            const Arguments& arguments) {
  kernel<<<grid, block, 0, stream>>>(arguments);
  check(cudaGetLastError(), "launch a kernel");
}
#endif

// A thread for every four elements, padding included, so that a warp moves 512 contiguous bytes.
template <class Arguments>
void launch_per_quad(void (*kernel)(Arguments), Shape shape, Gpu& gpu, const Arguments& arguments) {
  const auto blocks = static_cast<unsigned>(divide_up<size_t>(shape.member_size() / 4, kBlock));
  launch(kernel, dim3(blocks, shape.members), kBlock, gpu.stream(), arguments);
}

// Where a thread's four elements start. The last block has spare threads, which are not `inside`.
struct Place {
  int member;
  size_t in_member;
  size_t in_matrix;
  bool inside;

  // Within the member. The division is by quads, which fit in 32 bits: 64 would be far slower.
  __device__ int2 row_and_col(Shape shape) const {
    const auto quad = static_cast<unsigned>(in_member / 4);
    const unsigned across = shape.stride() / 4;
    return {static_cast<int>(quad / across), static_cast<int>(quad % across * 4)};
  }
};

__device__ inline Place my_quad(Shape shape) {
  const size_t start = 4 * (size_t{blockIdx.x} * kBlock + threadIdx.x);
  return {static_cast<int>(blockIdx.y), start, blockIdx.y * shape.member_size() + start,
          start < shape.member_size()};
}

// A warp for every row, counted through all the members, for kernels that reduce along rows.
inline constexpr int kRowsPerBlock = 4;

template <class Arguments>
void launch_per_row(void (*kernel)(Arguments), Shape shape, Gpu& gpu, const Arguments& arguments) {
  launch(kernel, divide_up(shape.all_rows(), kRowsPerBlock), dim3(kWarp, kRowsPerBlock),
         gpu.stream(), arguments);
}

// The same for a kernel that strides by row_lanes(), where a wide row gets a whole block. A
// multiprocessor then works on 8 rows and not 64, so a second pass finds its row in the L1 cache.
template <class Arguments>
void launch_per_wide_row(void (*kernel)(Arguments), Shape shape, Gpu& gpu,
                         const Arguments& arguments) {
  if (shape.cols < 4 * kBlock) return launch_per_row(kernel, shape, gpu, arguments);
  launch(kernel, shape.all_rows(), kBlock, gpu.stream(), arguments);
}

__device__ inline int my_row() { return static_cast<int>(blockIdx.x * blockDim.y + threadIdx.y); }
__device__ inline int my_lane() { return static_cast<int>(threadIdx.x); }
__device__ inline int row_lanes() { return static_cast<int>(blockDim.x); }

// Every lane gets all the warp's values combined, in five exchanges between registers.
template <class Combine>
__device__ float warp_reduce(float value, Combine combine) {
  for (int distance = kWarp / 2; distance > 0; distance /= 2) {
    value = combine(value, __shfl_xor_sync(~0u, value, distance));
  }
  return value;
}

// Likewise for all the lanes of a row, whose warps meet in shared memory.
template <class Combine>
__device__ float row_reduce(float value, Combine combine) {
  __shared__ float of_warp[kBlock / kWarp];
  value = warp_reduce(value, combine);
  if (row_lanes() == kWarp) return value;
  __syncthreads();  // an earlier call may still be reading
  if (my_lane() % kWarp == 0) of_warp[my_lane() / kWarp] = value;
  __syncthreads();
  value = of_warp[0];
  for (int warp = 1; warp < kBlock / kWarp; ++warp) value = combine(value, of_warp[warp]);
  return value;
}

__device__ inline float warp_sum(float value) { return warp_reduce(value, std::plus<>()); }
__device__ inline float row_sum(float value) { return row_reduce(value, std::plus<>()); }

}  // namespace fillnet::cuda
