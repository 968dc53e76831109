#include "kernels/cuda/launch.cuh"
#include "kernels/cuda/quad.cuh"
#include "kernels/skip.hpp"

namespace fillnet {
namespace cuda {

// Where a quad of `down` lies in `joined`.
__device__ size_t in_joined(Place at, Shape down) {
  return 2 * at.in_matrix - at.row_and_col(down).y;
}

__global__ void join_skip(JoinSkip k) {
  const Place at = my_quad(k.down);
  if (!at.inside) return;
  Quad down = load(k.down, at.in_matrix);
  for (int i = 0; i < 4; ++i) down[i] = at_least(down[i], 0);
  store(k.joined, in_joined(at, k.down), down);
  store(k.joined, in_joined(at, k.down) + k.down.cols, load(k.up, at.in_matrix));
}

__global__ void join_skip_backward(JoinSkipBackward k) {
  const Place at = my_quad(k.down);
  if (!at.inside) return;
  const Quad down = load(k.down, at.in_matrix);
  Quad gradient = load(k.joined_gradient, in_joined(at, k.down));
  for (int i = 0; i < 4; ++i) gradient[i] = down[i] > 0 ? gradient[i] : 0;
  store(k.down_gradient, at.in_matrix, gradient);
  store(k.up_gradient, at.in_matrix, load(k.joined_gradient, in_joined(at, k.down) + k.down.cols));
}

}  // namespace cuda

void run_on_gpu(const JoinSkip& k, Gpu& gpu) {
  cuda::launch_per_quad(cuda::join_skip, k.down, gpu, k);
}

void run_on_gpu(const JoinSkipBackward& k, Gpu& gpu) {
  cuda::launch_per_quad(cuda::join_skip_backward, k.down, gpu, k);
}

}  // namespace fillnet
