// GAMIN's masking function M(x, m, y): x where the mask is 1, and y where it is 0.
//
//   output = m x + (1 - m) y + added
//
// It is linear in x and in y, so it is also its own backward pass: dx = M(doutput, m, 0) and
// dy = M(0, m, doutput), each added to whatever other gradient x or y has. Memory-bound.
#pragma once

#include "kernels/backend.hpp"
#include "kernels/matrix.hpp"

namespace fillnet {

constexpr float substitute(float x, float m, float y) { return m * x + (1 - m) * y; }

// An input with fewer rows than the output has each of them repeated, so that all the candidates
// for a row of data can share it.
struct Substitute {
  Matrix<const float> kept;         // x; without it, zeros
  Matrix<const float> mask;         // with one column, a weight for the whole row
  Matrix<const float> substitutes;  // y; without them, the placeholder
  float placeholder = 0;
  Matrix<const float> added;  // optional
  Operand output;             // it may be one of the inputs

  constexpr const float* row_of(Matrix<const float> input, int output_row) const {
    return input[output_row / (output.rows / input.rows)];
  }
};

void run_on_cpu(const Substitute&, Share);
void run_on_gpu(const Substitute&, Gpu&);

}  // namespace fillnet
