#include "kernels/activation.hpp"
#include "kernels/cuda/launch.cuh"
#include "kernels/cuda/philox.cuh"

namespace fillnet {
namespace cuda {

__global__ void activate(Activate k) {
  const Place at = my_quad(k.values);
  if (!at.inside) return;
  Quad values = load(k.values, at.in_matrix);
  const uint32_t bytes =
      k.activation.dropout > 0 ? random_word(k.random, at.member, at.in_member / 4) : 0;
  for (int i = 0; i < 4; ++i) {
    values[i] = k.activation.forward(values[i], static_cast<int>((bytes >> (8 * i)) & 255));
  }
  store(k.values, at.in_matrix, values);
}

__global__ void activate_backward(ActivateBackward k) {
  const Place at = my_quad(k.outputs);
  if (!at.inside) return;
  const Quad outputs = load(k.outputs, at.in_matrix);
  Quad gradients = load(k.gradients, at.in_matrix);
  for (int i = 0; i < 4; ++i) gradients[i] *= k.activation.slope_at_output(outputs[i]);
  store(k.gradients, at.in_matrix, gradients);
}

}  // namespace cuda

void run_on_gpu(const Activate& k, Gpu& gpu) {
  cuda::launch_per_quad(cuda::activate, k.values, gpu, k);
}

void run_on_gpu(const ActivateBackward& k, Gpu& gpu) {
  cuda::launch_per_quad(cuda::activate_backward, k.outputs, gpu, k);
}

}  // namespace fillnet
