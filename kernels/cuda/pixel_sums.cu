#include "kernels/cuda/element.cuh"
#include "kernels/cuda/launch.cuh"
#include "kernels/pixel_sums.hpp"

namespace fillnet {
namespace cuda {

// A block takes up to 32 channels of one image. Its threads share out the pixels, and then combine
// their sums pairwise in shared memory.
__global__ void pixel_sums(PixelSums k) {
  __shared__ float2 partial[kBlock];
  const int channels = k.sums.cols;
  const auto image = static_cast<int>(blockIdx.x);
  const auto channel = static_cast<int>(blockIdx.y * blockDim.x + threadIdx.x);
  const auto step = static_cast<int>(blockDim.y) * channels;
  const unsigned y = threadIdx.y;

  float2 sum{0, 0};
  if (channel < channels) {
#pragma unroll 4
    for (int col = static_cast<int>(y) * channels + channel; col < k.a.cols; col += step) {
      const float a = element(k.a, image, col);
      sum.x += a;
      sum.y += a * element(k.b, image, col);
    }
  }
  for (unsigned half = blockDim.y / 2; half > 0; half /= 2) {
    if (y >= half && y < 2 * half) partial[y * blockDim.x + threadIdx.x] = sum;
    __syncthreads();
    if (y >= half) continue;
    const float2 other = partial[(y + half) * blockDim.x + threadIdx.x];
    sum = {sum.x + other.x, sum.y + other.y};
  }
  if (y > 0 || channel >= channels) return;
  k.sums[image][channel] = sum.x;
  k.products[image][channel] = sum.y;
}

}  // namespace cuda

void run_on_gpu(const PixelSums& k, Gpu& gpu) {
  int across = 1;
  while (across < k.sums.cols && across < cuda::kWarp) across *= 2;
  cuda::launch(cuda::pixel_sums, dim3(k.a.rows, divide_up(k.sums.cols, across)),
               dim3(across, cuda::kBlock / across), gpu.stream(), k);
}

}  // namespace fillnet
