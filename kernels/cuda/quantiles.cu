#include <thrust/execution_policy.h>
#include <thrust/sort.h>

#include "kernels/cuda/launch.cuh"
#include "kernels/quantiles.hpp"

namespace fillnet {
namespace cuda {

struct QuantileKeys {
  Quantiles quantiles;
  uint64_t* keys;  // rows x cols, with no padding
};

constexpr uint32_t kSign = 0x80000000;

// Bits that sort as their floats do: negative numbers come first, and in reverse.
__device__ uint32_t to_ordered(float value) {
  const uint32_t bits = to_bits(value);
  return (bits & kSign) != 0 ? ~bits : bits | kSign;
}

__device__ float from_ordered(uint32_t bits) {
  return from_bits((bits & kSign) != 0 ? bits ^ kSign : ~bits);
}

// Above each value stands its row's number, so that one radix sort orders every row within itself.
__global__ void quantile_keys(QuantileKeys arguments) {
  const Matrix<const float> values = arguments.quantiles.values;
  const int row = my_row();
  if (row >= values.all_rows()) return;
  uint64_t* const keys = arguments.keys + static_cast<size_t>(row) * values.cols;
  for (int col = my_lane(); col < values.cols; col += kWarp) {
    keys[col] = static_cast<uint64_t>(row) << 32 | to_ordered(values[row][col]);
  }
}

__global__ void pick_quantiles(QuantileKeys arguments) {
  const Quantiles& k = arguments.quantiles;
  const int row = my_row();
  if (row >= k.values.all_rows() || my_lane() >= 2) return;
  const int place = my_lane() == 0 ? k.low_place : k.high_place;
  const uint64_t key = arguments.keys[static_cast<size_t>(row) * k.values.cols + place];
  k.bounds[row][my_lane()] = from_ordered(static_cast<uint32_t>(key));
}

}  // namespace cuda

void run_on_gpu(const Quantiles& k, Gpu& gpu) {
  const size_t count = static_cast<size_t>(k.values.all_rows()) * k.values.cols;
  const std::shared_ptr<void> memory = gpu.allocate(count * sizeof(uint64_t));
  const cuda::QuantileKeys arguments{k, static_cast<uint64_t*>(memory.get())};
  cuda::launch_per_row(cuda::quantile_keys, k.values, gpu, arguments);
  thrust::sort(thrust::cuda::par.on(gpu.stream()), arguments.keys, arguments.keys + count);
  cuda::launch_per_row(cuda::pick_quantiles, k.values, gpu, arguments);
}

}  // namespace fillnet
