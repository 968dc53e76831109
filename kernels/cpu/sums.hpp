#pragma once

namespace fillnet::cpu {

inline constexpr int kLanes = 16;

struct Nothing {
  void operator()(int) const {}
};

// term(0) + ... + term(count - 1). Call it from vectorised code. A term may store results of its
// own, and `meanwhile(j)` is called before each run of terms from j.
//
// The sums are spelled out as vectors because GCC ends an `omp simd` reduction with a serial loop,
// which takes longer than a short row does. A long formula wants several vectors to overlap.
template <int kVectors = 1, class Term, class Meanwhile = Nothing>
float sum_of(int count, Term term, Meanwhile meanwhile = {}) {
  constexpr int kWidth = kVectors * kLanes;
  float sums[kWidth] = {};
  int j = 0;
  for (; j + kWidth <= count; j += kWidth) {
    meanwhile(j);
#pragma omp simd
    for (int lane = 0; lane < kWidth; ++lane) sums[lane] += term(j + lane);
  }
  for (; kVectors > 1 && j + kLanes <= count; j += kLanes) {
#pragma omp simd
    for (int lane = 0; lane < kLanes; ++lane) sums[lane] += term(j + lane);
  }
#pragma GCC unroll 8
  for (int half = kWidth / 2; half > 0; half /= 2) {
    for (int lane = 0; lane < half; ++lane) sums[lane] += sums[lane + half];
  }
  float sum = sums[0];
  for (; j < count; ++j) sum += term(j);
  return sum;
}

}  // namespace fillnet::cpu
