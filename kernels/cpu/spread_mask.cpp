#include "kernels/spread_mask.hpp"

#include "kernels/cpu/look_up.hpp"

namespace fillnet {
namespace {

// Every cell has a feature, so its sum overwrites only values that have been added.
void add_up_by_cell(const int* firsts, int cells, float* values) {
  for (int cell = 0; cell < cells; ++cell) {
    float sum = values[firsts[cell]];
    for (int j = firsts[cell] + 1; j < firsts[cell + 1]; ++j) sum += values[j];
    values[cell] = sum;
  }
}

}  // namespace

void run_on_cpu(const SpreadMask& k, Share share) {
  if (k.mask.cols == k.chances.cols) {  // each cell is one feature
    return cpu::for_each_row(share, k.mask, [&](int, int row) {
      const float* const chances = k.chances[row];
      float* const mask = k.mask[row];
      const int cols = k.mask.cols;
#pragma omp simd
      for (int j = 0; j < cols; ++j) mask[j] = stretched(chances[j]);
    });
  }
  cpu::for_each_block(share, k.mask, 64, [&](int, int first, int last) {
    const cpu::LookUp look_up(k.cell_of_feature, k.chances.stride());
    for (int row = first; row < last; ++row)
      look_up(k.chances[row], k.mask[row], [](float chance) { return stretched(chance); });
  });
}

void run_on_cpu(const SpreadMaskBackward& k, Share share) {
  cpu::with_type(k.chance_gradients, [&](auto gradients) {
    cpu::for_each_row(share, gradients, [&](int, int row) {
      const SpreadMaskBackward kernel = k;
      const int features = k.values.cols;
      float* const sums = cpu::scratch<float>(features);
#pragma omp simd
      for (int j = 0; j < features; ++j) sums[j] = kernel.of_feature(row, j);

      if (features > gradients.cols) add_up_by_cell(k.first_feature.data, gradients.cols, sums);
      auto* const to = gradients[row];
#pragma omp simd
      for (int cell = 0; cell < gradients.cols; ++cell)
        to[cell] = kernel.of_cell(row, cell, sums[cell]);
    });
  });
}

}  // namespace fillnet
