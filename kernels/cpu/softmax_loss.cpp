#include "kernels/softmax_loss.hpp"

#include "kernels/cpu/loops.hpp"

namespace fillnet {

void run_on_cpu(const SoftmaxLoss& k, Share share) {
  cpu::with_type(k.gradients, [&](auto gradients) {
    cpu::for_each_row(share, gradients, [&](int, int row) {
      const float* const logits = k.logits[row];
      const float largest = *std::max_element(logits, logits + k.logits.cols);
      float sum = 0;
      for (int j = 0; j < k.logits.cols; ++j) sum += fast_exp(logits[j] - largest);
      const float log_sum = fast_log(sum);

      for (int j = 0; j < k.logits.cols; ++j) {
        const LossAndGradient result = k.at(logits[j] - largest - log_sum, k.targets[row][j]);
        k.row_losses[row] += result.loss;
        gradients[row][j] = result.gradient;
      }
    });
  });
}

}  // namespace fillnet
