// For layers whose weight gradients always pass through memory.
#pragma once

#include "engine/adam.hpp"
#include "kernels/column_sums.hpp"

namespace fillnet {

constexpr bool skips(WeightGradients how) { return how.use == WeightGradients::Use::skip; }
constexpr bool adds(WeightGradients how) { return how.use == WeightGradients::Use::add; }

// Follows the kernel that wrote this tensor's gradient, and the last one that reads its values.
inline void finish_gradient(const Parameters& parameters, Parameters::Id id, WeightGradients how) {
  if (how.use != WeightGradients::Use::apply) return;
  parameters.stream().run(
      AdamUpdate{how.adam->settings(), how.adam->steps(), how.adam->tensor(id)});
}

// For a tensor of one row, whose gradient is the sum of a row for each image.
inline void gradient_from_rows(const Parameters& parameters, Parameters::Id id, Matrix<float> rows,
                               WeightGradients how) {
  parameters.stream().run(ColumnSums{rows, adds(how), parameters.gradients(id)});
  finish_gradient(parameters, id, how);
}

}  // namespace fillnet
