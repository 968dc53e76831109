#include "kernels/interleave.hpp"

#include "kernels/cpu/loops.hpp"

namespace fillnet {

// As integers, since GCC does not vectorise copies of a struct such as Bf16.
void run_on_cpu(const Interleave& k, Share share) {
  const ptrdiff_t count = k.pairs.cols / 2;
  const auto move = [&]<class Bits>(Matrix<Bits> all_pairs) {
    cpu::for_each_row(share, all_pairs, [&](int, int row) {
      const Bits* const halves = k.halves.as<Bits>()[row];
      Bits* const pairs = all_pairs[row];
#pragma omp simd
      for (ptrdiff_t i = 0; i < count; ++i) {
        pairs[2 * i] = halves[i];
        pairs[2 * i + 1] = halves[count + i];
      }
    });
  };
  k.pairs.is_bf16 ? move(k.pairs.as<uint16_t>()) : move(k.pairs.as<uint32_t>());
}

void run_on_cpu(const Deinterleave& k, Share share) {
  const ptrdiff_t count = k.offsets.cols;
  cpu::for_each_row(share, k.pairs, [&](int, int row) {
    const float *const pairs = k.pairs[row], *const offsets = k.offsets[row];
    float* const halves = k.halves[row];
#pragma omp simd
    for (ptrdiff_t i = 0; i < count; ++i) {
      halves[i] = pairs[2 * i] + offsets[i];
      halves[count + i] = pairs[2 * i + 1];
    }
  });
}

}  // namespace fillnet
