#include "kernels/cuda/adam.cuh"
#include "kernels/cuda/launch.cuh"

namespace fillnet {
namespace cuda {

__global__ void adam_update(AdamUpdate k) {
  const Place at = my_quad(k.tensor.weights);
  if (!at.inside) return;
  AdamQuad state = AdamQuad::at(k.tensor, at.in_matrix);
  const Quad gradients = load(k.tensor.gradients + at.in_matrix);
  state.update_and_store(k.settings.after(k.steps[at.member]), gradients, k.tensor, at.in_matrix);
}

}  // namespace cuda

void run_on_gpu(const AdamUpdate& k, Gpu& gpu) {
  cuda::launch_per_quad(cuda::adam_update, k.tensor.weights, gpu, k);
}

}  // namespace fillnet
