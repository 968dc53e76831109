#include "kernels/spread_mask.hpp"

#include "kernels/cpu/loops.hpp"

namespace fillnet {

void run_on_cpu(const SpreadMask& k, Share share) {
  cpu::for_each_row(share, k.mask, [&](int, int row) {
    const float* const chances = k.chances[row];
    const int* const cells = k.cell_of_feature.data;
    float* const mask = k.mask[row];
    const int cols = k.mask.cols;
    cpu::with_constant(cols == k.chances.cols, [&](auto one_each) {
#pragma omp simd
      for (int j = 0; j < cols; ++j) mask[j] = stretched(chances[one_each ? j : cells[j]]);
    });
  });
}

void run_on_cpu(const SpreadMaskBackward& k, Share share) {
  cpu::with_type(k.chance_gradients, [&](auto gradients) {
    cpu::for_each_row(share, gradients, [&](int, int row) {
      for (int cell = 0; cell < gradients.cols; ++cell) gradients[row][cell] = k.at(row, cell);
    });
  });
}

}  // namespace fillnet
