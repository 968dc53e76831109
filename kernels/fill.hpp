// Kernels that fill a matrix: with random draws, or from another matrix. All are memory-bound.
#pragma once

#include "kernels/backend.hpp"
#include "kernels/matrix.hpp"
#include "kernels/random.hpp"

namespace fillnet {

// Element i of a member uses random word i.
struct FillRandom {
  Distribution distribution;
  Random random;
  Operand output;
};

// A copy, from either of fp32 and bf16 to either.
struct Convert {
  Operand input;
  Operand output;
};

// average += share (values - average)
struct Average {
  Matrix<const float> values;
  float share = 0;
  Matrix<float> average;

  constexpr float at(float value, float old) const { return old + share * (value - old); }
};

void run_on_cpu(const Average&, Share);
void run_on_gpu(const Average&, Gpu&);
void run_on_cpu(const FillRandom&, Share);
void run_on_gpu(const FillRandom&, Gpu&);
void run_on_cpu(const Convert&, Share);
void run_on_gpu(const Convert&, Gpu&);

}  // namespace fillnet
