#include "kernels/loss.hpp"

#include "kernels/cpu/loops.hpp"
#include "kernels/cpu/sums.hpp"

namespace fillnet {
namespace {

template <class Formula, class T>
float row_loss(const float* predictions, const float* targets, int cols, float scale,
               T* gradients) {
  return scale * cpu::sum_of<2>(cols, [=](int j) {
           const LossAndGradient result = Formula::at(predictions[j], targets[j]);
           gradients[j] = scale * result.gradient;
           return result.loss;
         });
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
