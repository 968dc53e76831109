#include "kernels/cuda/launch.cuh"
#include "kernels/cuda/quad.cuh"
#include "kernels/softmax_loss.hpp"

namespace fillnet {
namespace cuda {

__global__ void softmax_loss(SoftmaxLoss k) {
  const int row = my_row();
  if (row >= k.logits.all_rows()) return;
  const float* const logits = k.logits[row];

  const auto for_each_quad = [&](auto body) {
    for (int col = 4 * my_lane(); col < k.logits.cols; col += 4 * row_lanes()) {
      Quad quad = load(logits + col);
      for (int i = 0; i < 4; ++i) quad[i] = col + i < k.logits.cols ? quad[i] : -INFINITY;
      body(col, quad);
    }
  };

  float largest = -INFINITY;
  for_each_quad([&](int, const Quad& z) {
    for (int i = 0; i < 4; ++i) largest = at_least(largest, z[i]);
  });
  largest = row_reduce(largest, [](float a, float b) { return at_least(a, b); });
  float sum = 0;
  for_each_quad([&](int, const Quad& z) {
    for (int i = 0; i < 4; ++i) sum += fast_exp(z[i] - largest);
  });
  const float log_sum = fast_log(row_sum(sum));

  float loss = 0;
  for_each_quad([&](int col, const Quad& z) {
    const Quad targets = load(k.targets[row] + col);
    Quad gradients;
    for (int i = 0; i < 4; ++i) {
      const float log_chance = z[i] - largest - log_sum;
      const LossAndGradient result = k.at(fast_exp(log_chance), log_chance, targets[i]);
      if (col + i < k.logits.cols) loss += result.loss;
      gradients[i] = result.gradient;
    }
    store(k.gradients, logits - k.logits.data + col, gradients);
  });
  loss = row_sum(loss);
  if (my_lane() == 0) k.row_losses[row] += loss;
}

}  // namespace cuda

void run_on_gpu(const SoftmaxLoss& k, Gpu& gpu) {
  cuda::launch_per_wide_row(cuda::softmax_loss, k.logits, gpu, k);
}

}  // namespace fillnet
