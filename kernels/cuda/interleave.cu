// A thread takes two pairs.
#include "kernels/cuda/element.cuh"
#include "kernels/cuda/launch.cuh"
#include "kernels/cuda/quad.cuh"
#include "kernels/interleave.hpp"

namespace fillnet {
namespace cuda {

__global__ void interleave(Interleave k) {
  const Place at = my_quad(k.pairs);
  if (!at.inside) return;
  const int2 place = at.row_and_col(k.pairs);
  const int row = at.member * k.pairs.rows + place.x;
  Quad pairs{};
  for (int i = 0; i < 4; ++i) {
    const int col = place.y + i;
    if (col < k.pairs.cols) pairs[i] = element(k.halves, row, i % 2 * (k.pairs.cols / 2) + col / 2);
  }
  store(k.pairs, at.in_matrix, pairs);
}

__global__ void deinterleave(Deinterleave k) {
  const Place at = my_quad(k.pairs);
  if (!at.inside) return;
  const int2 place = at.row_and_col(k.pairs);
  const int row = at.member * k.pairs.rows + place.x;
  const Quad pairs = load(k.pairs.data + at.in_matrix);
  for (int i = 0; i < 4; i += 2) {
    const int col = (place.y + i) / 2;
    if (col >= k.offsets.cols) continue;
    k.halves[row][col] = pairs[i] + k.offsets[row][col];
    k.halves[row][k.offsets.cols + col] = pairs[i + 1];
  }
}

}  // namespace cuda

void run_on_gpu(const Interleave& k, Gpu& gpu) {
  cuda::launch_per_quad(cuda::interleave, k.pairs, gpu, k);
}

void run_on_gpu(const Deinterleave& k, Gpu& gpu) {
  cuda::launch_per_quad(cuda::deinterleave, k.pairs, gpu, k);
}

}  // namespace fillnet
