#include "kernels/pixel_head.hpp"

#include <numeric>

#include "kernels/cpu/loops.hpp"

namespace fillnet {

void run_on_cpu(const PixelLoss& k, Share share) {
  cpu::with_type(k.gradients, [&](auto gradients) {
    cpu::for_each_row(share, gradients, [&](int, int row) {
      const int pixels = k.head.pixels();
      const float scale = 1 / static_cast<float>(gradients.rows);
      const float* const outputs = k.head.outputs[row];
      const float* const targets = k.targets[row];
      float* const losses = cpu::scratch<float>(pixels);
      auto* const to = gradients[row];
#pragma GCC ivdep
      for (int j = 0; j < pixels; ++j) {
        const Pixel::Loss result =
            PixelLoss::of({outputs[j], outputs[pixels + j]}, targets[j], scale);
        losses[j] = result.loss;
        to[j] = result.z_gradient;
        to[pixels + j] = result.t_gradient;
      }
      k.row_losses[row] += std::reduce(losses, losses + pixels);
    });
  });
}

}  // namespace fillnet
