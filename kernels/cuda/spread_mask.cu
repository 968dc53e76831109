#include "kernels/cuda/launch.cuh"
#include "kernels/cuda/quad.cuh"
#include "kernels/spread_mask.hpp"

namespace fillnet {
namespace cuda {

__global__ void spread_mask(SpreadMask k) {
  const Place at = my_quad(k.mask);
  if (!at.inside) return;
  const auto [row, col] = at.row_and_col(k.mask);
  const float* const chances = k.chances[at.member * k.mask.rows + row];
  const Four<int> cells = load(k.cell_of_feature.data + col);
  Quad mask;
  for (int i = 0; i < 4; ++i) mask[i] = col + i < k.mask.cols ? stretched(chances[cells[i]]) : 0;
  store(k.mask.data + at.in_matrix, mask);
}

__global__ void spread_mask_backward(SpreadMaskBackward k) {
  const Place at = my_quad(k.chances);
  if (!at.inside) return;
  const auto [row, col] = at.row_and_col(k.chances);
  const int in_all = at.member * k.chances.rows + row;
  const int* const firsts = k.first_feature.data + col;
  Quad gradients{};
  for (int i = 0; i < 4; ++i) {
    if (col + i >= k.chances.cols) continue;
    float sum = 0;
    for (int j = firsts[i]; j < firsts[i + 1]; ++j) sum += k.of_feature(in_all, j);
    gradients[i] = k.of_cell(in_all, col + i, sum);
  }
  store(k.chance_gradients, at.in_matrix, gradients);
}

}  // namespace cuda

void run_on_gpu(const SpreadMask& k, Gpu& gpu) {
  cuda::launch_per_quad(cuda::spread_mask, k.mask, gpu, k);
}

void run_on_gpu(const SpreadMaskBackward& k, Gpu& gpu) {
  cuda::launch_per_quad(cuda::spread_mask_backward, k.chances, gpu, k);
}

}  // namespace fillnet
