#include "kernels/softmax_loss.hpp"

#include "kernels/cpu/loops.hpp"
#include "kernels/cpu/sums.hpp"

namespace fillnet {

void run_on_cpu(const SoftmaxLoss& k, Share share) {
  cpu::with_type(k.gradients, [&](auto gradients) {
    cpu::for_each_row(share, gradients, [&](int, int row) {
      const float* const logits = k.logits[row];
      const float* const targets = k.targets[row];
      auto* const to = gradients[row];
      const int cols = gradients.cols;
      float largest = logits[0];
#pragma omp simd reduction(max : largest)
      for (int j = 0; j < cols; ++j) largest = at_least(largest, logits[j]);

      // While the exponentials keep the processor busy, it fetches the other passes' lines.
      float* const powers = cpu::scratch<float>(cols);
      const auto fetch = [=, next = k.logits[row + 1]](int j) {
        __builtin_prefetch(targets + j, 0, 2);
        __builtin_prefetch(to + j, 0, 2);
        __builtin_prefetch(next + j, 0, 2);
      };
      const float sum = cpu::sum_of(
          cols, [=](int j) { return powers[j] = fast_exp(logits[j] - largest); }, fetch);
      const float per_sum = 1 / sum;
      const float log_sum = fast_log(sum);

      k.row_losses[row] += cpu::sum_of<2>(cols, [=, kernel = k](int j) {
        const LossAndGradient result =
            kernel.at(per_sum * powers[j], logits[j] - largest - log_sum, targets[j]);
        to[j] = result.gradient;
        return result.loss;
      });
    });
  });
}

}  // namespace fillnet
