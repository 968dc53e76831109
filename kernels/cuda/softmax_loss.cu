#include "kernels/cuda/element.cuh"
#include "kernels/cuda/launch.cuh"
#include "kernels/softmax_loss.hpp"

namespace fillnet {
namespace cuda {

__global__ void softmax_loss(SoftmaxLoss k) {
  const int row = my_row();
  if (row >= k.logits.all_rows()) return;
  const float* const logits = k.logits[row];

  float largest = logits[0];
  for (int j = my_lane(); j < k.logits.cols; j += kWarp) largest = at_least(largest, logits[j]);
  for (int distance = kWarp / 2; distance > 0; distance /= 2) {
    largest = at_least(largest, __shfl_xor_sync(~0u, largest, distance));
  }
  float sum = 0;
  for (int j = my_lane(); j < k.logits.cols; j += kWarp) sum += fast_exp(logits[j] - largest);
  const float log_sum = fast_log(warp_sum(sum));

  float loss = 0;
  for (int j = my_lane(); j < k.logits.cols; j += kWarp) {
    const LossAndGradient result = k.at(logits[j] - largest - log_sum, k.targets[row][j]);
    loss += result.loss;
    set_element(k.gradients, row, j, result.gradient);
  }
  loss = warp_sum(loss);
  if (my_lane() == 0) k.row_losses[row] += loss;
}

}  // namespace cuda

void run_on_gpu(const SoftmaxLoss& k, Gpu& gpu) {
  cuda::launch_per_row(cuda::softmax_loss, k.logits, gpu, k);
}

}  // namespace fillnet
