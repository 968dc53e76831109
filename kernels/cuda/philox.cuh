#pragma once

#include <curand_philox4x32_x.h>

#include "kernels/cuda/quad.cuh"
#include "kernels/random.hpp"

namespace fillnet::cuda {

// A member's random words from `first`, a multiple of 4.
__device__ inline Four<uint32_t> random_words(const Random& random, int member, size_t first) {
  const uint4 bits = curand_Philox4x32_10(
      {static_cast<uint32_t>(first / 4), static_cast<uint32_t>(member), random.step(member),
       random.purpose},
      {static_cast<uint32_t>(random.seed), static_cast<uint32_t>(random.seed >> 32)});
  return {bits.x, bits.y, bits.z, bits.w};
}

// Chooses by comparisons: an index that is not known at compile time would put the words in memory.
__device__ inline uint32_t random_word(const Random& random, int member, size_t index) {
  const Four<uint32_t> words = random_words(random, member, index / 4 * 4);
  const bool odd = index % 2 == 1;
  return index % 4 < 2 ? (odd ? words[1] : words[0]) : (odd ? words[3] : words[2]);
}

__device__ inline Quad draw_quad(const Distribution& distribution, const Random& random, int member,
                                 size_t first) {
  const float offset = distribution.offset;
  if (distribution.scale == 0) return {offset, offset, offset, offset};
  const Four<uint32_t> words = random_words(random, member, first);
  Quad draws;
  for (int i = 0; i < 4; ++i) draws[i] = distribution.draw(words[i]);
  return draws;
}

}  // namespace fillnet::cuda
