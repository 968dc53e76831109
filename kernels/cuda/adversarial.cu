#include "kernels/adversarial.hpp"
#include "kernels/cuda/element.cuh"
#include "kernels/cuda/launch.cuh"
#include "kernels/cuda/quad.cuh"

namespace fillnet {
namespace cuda {

__global__ void verdict_loss(VerdictLoss k) {
  const int row = my_row();
  if (row >= k.verdicts.all_rows() || my_lane() > 0) return;
  const LossAndGradient result = k.at(row);
  set_element(k.gradients, row, 0, result.gradient);
  if (k.row_losses != nullptr) k.row_losses[row] += result.loss;
}

__global__ void slope_penalty(SlopePenalty k) {
  const int row = my_row();
  if (row >= k.slopes.all_rows()) return;
  float sum = 0;
  for (int col = 4 * my_lane(); col < k.slopes.cols; col += 4 * kWarp) {
    const Quad slopes = load(k.slopes[row] + col);
    for (int i = 0; i < 4; ++i) sum += col + i < k.slopes.cols ? slopes[i] * slopes[i] : 0;
  }
  const float factor = k.factor(warp_sum(sum));
  for (int col = 4 * my_lane(); col < k.slopes.cols; col += 4 * kWarp) {
    Quad slopes = load(k.slopes[row] + col);
    for (int i = 0; i < 4; ++i) slopes[i] *= factor;
    store(k.gradients, k.slopes[row] - k.slopes.data + col, slopes);
  }
}

}  // namespace cuda

void run_on_gpu(const VerdictLoss& k, Gpu& gpu) {
  cuda::launch_per_row(cuda::verdict_loss, k.verdicts, gpu, k);
}

void run_on_gpu(const SlopePenalty& k, Gpu& gpu) {
  cuda::launch_per_row(cuda::slope_penalty, k.slopes, gpu, k);
}

}  // namespace fillnet
