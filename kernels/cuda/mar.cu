#include <algorithm>

#include "kernels/cuda/mar.cuh"
#include "kernels/cuda/philox.cuh"

namespace fillnet {
namespace cuda {

// Draws four rows of column j, and returns their psi with what they showed added.
__device__ Quad draw_cells(const Mar& k, int j, int row, ExpSum total) {
  const MarColumn column = k.column(j);
  const float factor = k.chance_factor(j, total);
  const uint32_t words[] = {random_word(k.random, 0, k.first_word(j, row)),
                            random_word(k.random, 0, k.first_word(j, row) + 1)};
  const Quad values = load(k.values[j] + row);
  Quad psi = load(k.psi.data + row);
  Quad mask;
  for (int i = 0; i < 4; ++i) {
    psi[i] -= total.least;
    const auto bits = static_cast<uint16_t>(words[i / 2] >> (16 * (i % 2)));
    mask[i] = draw_mar_cell(factor * fast_exp(-psi[i]), bits);
    psi[i] += column.term(values[i], mask[i]);
  }
  store(k.mask[j] + row, mask);
  return psi;
}

struct MarPass {
  Mar mar;
  int column;  // to draw; the first pass, -1, only adds up column 0
};

// The end of a launch is the one barrier across all blocks that needs no atomics. Each block then
// merges the few totals for itself, which is cheaper than a second launch to do it once.
__global__ void mar_pass(MarPass pass) {
  const Mar& k = pass.mar;
  const int j = pass.column;
  const bool has_next = j + 1 < k.values.rows;
  const bool has_total = j >= 0 && threadIdx.x < gridDim.x;
  const ExpSum total =
      block_merge(has_total ? block_totals(k, j)[threadIdx.x] : ExpSum::of_nothing());

  ExpSum next = ExpSum::of_nothing();
  const auto first = static_cast<int>(4 * (blockIdx.x * kBlock + threadIdx.x));
  for (int row = first; row < k.values.cols; row += static_cast<int>(4 * gridDim.x * kBlock)) {
    Quad psi = j >= 0 ? draw_cells(k, j, row, total) : Quad{};
    if (k.is_mnar && has_next) {
      psi = load(k.values[j + 1] + row);
      for (int i = 0; i < 4; ++i) psi[i] *= k.column(j + 1).weight;
    }
    store(k.psi.data + row, psi);
    for (int i = 0; i < 4; ++i) {
      if (row + i < k.values.cols) next = next.merged({psi[i], 1});
    }
  }
  next = block_merge(next);
  if (threadIdx.x == 0) block_totals(k, j + 1)[blockIdx.x] = next;
}

}  // namespace cuda

void run_on_gpu(const Mar& k, Gpu& gpu) {
  const int blocks = std::min(divide_up(k.values.cols, 4 * cuda::kBlock), Mar::kMostParts);
  for (int j = -1; j < k.values.rows; ++j) {
    cuda::launch(cuda::mar_pass, blocks, cuda::kBlock, gpu.stream(), cuda::MarPass{k, j});
  }
}

}  // namespace fillnet
