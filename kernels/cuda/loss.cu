#include "kernels/cuda/launch.cuh"
#include "kernels/cuda/quad.cuh"
#include "kernels/loss.hpp"

namespace fillnet {
namespace cuda {

template <class Formula>
__global__ void mean_loss(MeanLoss<Formula> k) {
  const int row = my_row();
  if (row >= k.predictions.all_rows()) return;
  const size_t start = k.predictions[row] - k.predictions.data;
  const float scale = k.scale();

  float sum = 0;
  for (int col = 4 * my_lane(); col < k.predictions.cols; col += 4 * row_lanes()) {
    const Quad predictions = load(k.predictions[row] + col);
    const Quad targets = load(k.targets[row] + col);
    Quad gradients;
    for (int i = 0; i < 4; ++i) {
      const LossAndGradient result = Formula::at(predictions[i], targets[i]);
      if (col + i < k.predictions.cols) sum += result.loss;
      gradients[i] = scale * result.gradient;
    }
    store(k.gradients, start + col, gradients);
  }
  sum = row_sum(sum);
  if (my_lane() == 0) k.row_losses[row] += scale * sum;
}

}  // namespace cuda

void run_on_gpu(const Mse& k, Gpu& gpu) {
  cuda::launch_per_wide_row(cuda::mean_loss<SquaredError>, k.predictions, gpu, k);
}

void run_on_gpu(const SigmoidBce& k, Gpu& gpu) {
  cuda::launch_per_wide_row(cuda::mean_loss<BinaryCrossEntropy>, k.predictions, gpu, k);
}

}  // namespace fillnet
