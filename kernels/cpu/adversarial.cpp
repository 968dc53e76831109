#include "kernels/adversarial.hpp"

#include "kernels/cpu/loops.hpp"

namespace fillnet {

void run_on_cpu(const VerdictLoss& k, Share share) {
  cpu::with_type(k.gradients, [&](auto gradients) {
    cpu::for_each_row(share, gradients, [&](int, int row) {
      const LossAndGradient result = k.at(row);
      gradients[row][0] = result.gradient;
      if (k.row_losses != nullptr) k.row_losses[row] += result.loss;
    });
  });
}

void run_on_cpu(const SlopePenalty& k, Share share) {
  cpu::with_type(k.gradients, [&](auto gradients) {
    cpu::for_each_row(share, gradients, [&](int, int row) {
      const float* const slopes = k.slopes[row];
      auto* const to = gradients[row];
      const int cols = gradients.cols;
      float sum = 0;
#pragma omp simd reduction(+ : sum)
      for (int j = 0; j < cols; ++j) sum += slopes[j] * slopes[j];
      const float factor = k.factor(sum);
#pragma omp simd
      for (int j = 0; j < cols; ++j) to[j] = factor * slopes[j];
    });
  });
}

}  // namespace fillnet
