#pragma once

#include "kernels/cpu/loops.hpp"
#include "kernels/cpu/philox.hpp"

namespace fillnet::cpu {

// Draws for `count` elements of a member, from element `first`. Call it from vectorised code.
template <class T>
void fill_with_draws(Distribution distribution, const Random& random, int member, size_t first,
                     int count, T* output) {
  if (distribution.scale == 0) return std::fill(output, output + count, T(distribution.offset));
  for (int start = 0; start < count; start += Span::kMaxSize) {
    const int size = std::min(Span::kMaxSize, count - start);
    uint32_t words[Span::kMaxSize];
    random_words(random, member, first + start, size, words);
    with_constant(distribution.is_normal, [&](auto is_normal) {
      const Distribution known{distribution.offset, distribution.scale, is_normal};
#pragma omp simd
      for (int i = 0; i < size; ++i) output[start + i] = known.draw(words[i]);
    });
  }
}

}  // namespace fillnet::cpu
