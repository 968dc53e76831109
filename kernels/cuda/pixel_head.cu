#include "kernels/cuda/launch.cuh"
#include "kernels/cuda/quad.cuh"
#include "kernels/pixel_head.hpp"

namespace fillnet {
namespace cuda {

__global__ void pixel_loss(PixelLoss k) {
  const int row = my_row();
  if (row >= k.targets.all_rows()) return;
  const float scale = 1 / static_cast<float>(k.targets.rows);
  const size_t start = k.head.outputs[row] - k.head.outputs.data;

  float sum = 0;
#pragma unroll 4
  for (int cell = my_lane(); cell < k.head.pixels(); cell += kWarp) {
    const Pixel::Loss result = PixelLoss::of(k.head.pixel(row, cell), k.targets[row][cell], scale);
    sum += result.loss;
    store_one(k.gradients, start + cell, result.z_gradient);
    store_one(k.gradients, start + k.head.pixels() + cell, result.t_gradient);
  }
  sum = warp_sum(sum);
  if (my_lane() == 0) k.row_losses[row] += sum;
}

}  // namespace cuda

void run_on_gpu(const PixelLoss& k, Gpu& gpu) {
  cuda::launch_per_row(cuda::pixel_loss, k.targets, gpu, k);
}

}  // namespace fillnet
