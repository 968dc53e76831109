// A mask of features from a mask of cells, since a pixel's channels go missing together, and so do
// a category's one-hot features.
//
//   mask[feature] = clamp(1.2 chance[its cell] - 0.1, 0, 1)
//
// A true mask passes unchanged. The stretch is MisGAN's: it lets the sigmoid of its mask generator
// reach 0 and 1 exactly. Memory-bound.
#pragma once

#include "kernels/backend.hpp"
#include "kernels/matrix.hpp"

namespace fillnet {

inline constexpr float kMaskStretch = 1.2f;

constexpr float stretched(float chance) { return clamp(kMaskStretch * chance - 0.1f, 0, 1); }

struct SpreadMask {
  Matrix<const float> chances;
  Matrix<const int> cell_of_feature;  // one row for all members
  Matrix<float> mask;
};

// The mask is judged by itself, and also makes masked = M(values, mask, placeholder):
//
//   dchance = stretch's slope * sum over its features of (dmask + dmasked (values - placeholder))
struct SpreadMaskBackward {
  Matrix<const float> chances;
  Matrix<const int> first_feature;  // of each cell, and then the total; one row for all members
  Matrix<const float> mask_gradients;
  Matrix<const float> masked_gradients;
  float masked_weight = 1;
  Matrix<const float> values;
  float placeholder = 0;
  Operand chance_gradients;

  constexpr float of_feature(int row, int j) const {
    return mask_gradients[row][j] +
           masked_weight * masked_gradients[row][j] * (values[row][j] - placeholder);
  }

  // `sum` is of its features.
  constexpr float of_cell(int row, int cell, float sum) const {
    const float mask = stretched(chances[row][cell]);
    const bool is_clamped = mask * (1 - mask) == 0;  // one comparison, which vectorises
    return is_clamped ? 0 : kMaskStretch * sum;
  }
};

void run_on_cpu(const SpreadMask&, Share);
void run_on_gpu(const SpreadMask&, Gpu&);
void run_on_cpu(const SpreadMaskBackward&, Share);
void run_on_gpu(const SpreadMaskBackward&, Gpu&);

}  // namespace fillnet
