#include "kernels/cuda/element.cuh"
#include "kernels/cuda/launch.cuh"
#include "kernels/latent.hpp"

namespace fillnet {
namespace cuda {

__global__ void draw_code(DrawCode k) {
  const int row = my_row();
  if (row >= k.noise.all_rows()) return;
  const int width = k.noise.cols;
  float kl = 0;
  for (int j = my_lane(); j < width; j += kWarp) {
    const Gaussian gaussian{k.moments[row][j], k.moments[row][width + j]};
    set_element(k.code, row, j, gaussian.draw(k.noise[row][j]));
    kl += gaussian.kl();
  }
  kl = warp_sum(kl);
  if (my_lane() == 0 && k.row_losses != nullptr) k.row_losses[row] += k.kl_weight * kl;
}

__global__ void draw_code_backward(DrawCodeBackward k) {
  const int row = my_row();
  if (row >= k.noise.all_rows()) return;
  const int width = k.noise.cols;
  for (int j = my_lane(); j < width; j += kWarp) {
    const Gaussian gradient = Gaussian{k.moments[row][j], k.moments[row][width + j]}.gradient(
        k.noise[row][j], element(k.code_gradients, row, j), k.kl_weight);
    set_element(k.moment_gradients, row, j, gradient.mean);
    set_element(k.moment_gradients, row, width + j, gradient.log_variance);
  }
}

}  // namespace cuda

void run_on_gpu(const DrawCode& k, Gpu& gpu) {
  cuda::launch_per_row(cuda::draw_code, k.noise, gpu, k);
}

void run_on_gpu(const DrawCodeBackward& k, Gpu& gpu) {
  cuda::launch_per_row(cuda::draw_code_backward, k.noise, gpu, k);
}

}  // namespace fillnet
