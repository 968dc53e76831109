#include "kernels/latent.hpp"

#include "kernels/cpu/loops.hpp"

namespace fillnet {

void run_on_cpu(const DrawCode& k, Share share) {
  cpu::with_type(k.code, [&](auto codes) {
    cpu::for_each_row(share, codes, [&](int, int row) {
      const int width = codes.cols;
      const float* const moments = k.moments[row];
      const float* const noise = k.noise[row];
      auto* const code = codes[row];
      float kl = 0;
#pragma omp simd reduction(+ : kl)
      for (int j = 0; j < width; ++j) {
        code[j] = Gaussian{moments[j], moments[width + j]}.draw(noise[j]);
        kl += Gaussian{moments[j], moments[width + j]}.kl();
      }
      if (k.row_losses != nullptr) k.row_losses[row] += k.kl_weight * kl;
    });
  });
}

void run_on_cpu(const DrawCodeBackward& k, Share share) {
  cpu::with_type(k.code_gradients, [&]<class T>(Matrix<T> code_gradients) {
    cpu::for_each_row(share, code_gradients, [&](int, int row) {
      const int width = code_gradients.cols;
      const float* const moments = k.moments[row];
      T* const gradients = k.moment_gradients.as<T>()[row];
      for (int j = 0; j < width; ++j) {
        const Gaussian gradient = Gaussian{moments[j], moments[width + j]}.gradient(
            k.noise[row][j], code_gradients[row][j], k.kl_weight);
        gradients[j] = gradient.mean;
        gradients[width + j] = gradient.log_variance;
      }
    });
  });
}

}  // namespace fillnet
