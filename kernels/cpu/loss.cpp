#include "kernels/loss.hpp"

#include "kernels/cpu/loops.hpp"

namespace fillnet {
namespace {

template <class Formula, class T>
float row_loss(const float* predictions, const float* targets, int cols, float scale,
               T* gradients) {
  float sum = 0;
#pragma omp simd reduction(+ : sum)
  for (int j = 0; j < cols; ++j) {
    sum += Formula::at(predictions[j], targets[j]).loss;
    gradients[j] = scale * Formula::at(predictions[j], targets[j]).gradient;
  }
  return scale * sum;
}

template <class Formula>
void mean_loss(const MeanLoss<Formula>& k, Share share) {
  cpu::with_type(k.gradients, [&](auto gradients) {
    cpu::for_each_row(share, gradients, [&](int, int row) {
      k.row_losses[row] += row_loss<Formula>(k.predictions[row], k.targets[row], gradients.cols,
                                             k.scale(), gradients[row]);
    });
  });
}

}  // namespace

void run_on_cpu(const Mse& k, Share share) { mean_loss(k, share); }
void run_on_cpu(const SigmoidBce& k, Share share) { mean_loss(k, share); }

}  // namespace fillnet
