#include "kernels/batch.hpp"
#include "kernels/cuda/launch.cuh"
#include "kernels/cuda/quad.cuh"

namespace fillnet {
namespace cuda {

__global__ void gather(Gather k) {
  const Place at = my_quad(k.batch);
  if (!at.inside) return;
  const auto [slot, col] = at.row_and_col(k.batch);
  store(k.batch.data + at.in_matrix, load(k.data[k.rows.row(at.member, slot)] + col));
}

__global__ void tick(Tick k) { ++k.steps[blockIdx.x]; }

}  // namespace cuda

void run_on_gpu(const Gather& k, Gpu& gpu) { cuda::launch_per_quad(cuda::gather, k.batch, gpu, k); }

void run_on_gpu(const Tick& k, Gpu& gpu) {
  cuda::launch(cuda::tick, k.members, 1, gpu.stream(), k);
}

}  // namespace fillnet
