#include "kernels/cpu/philox.hpp"

#include <Random123/philox.h>

#include "kernels/cpu/loops.hpp"

#ifdef __x86_64__
#include <immintrin.h>
#endif

namespace fillnet::cpu {
namespace {

#ifdef __x86_64__
// The same hash, for eight counters at a time. Each word lives in the low half of a 64-bit lane,
// where the multiplication wants it. That saves the shuffles that are most of a compiler's version.
// Returns how many of the quads it has done.
[[gnu::target("avx512f")]] int philox_avx512(philox4x32_ctr_t counter, philox4x32_key_t key,
                                             int quads, uint32_t* words) {
  using Lanes = uint64_t __attribute__((vector_size(64)));
  constexpr int kChains = 4;  // which the processor overlaps
  const __m512i first_factor = _mm512_set1_epi64(PHILOX_M4x32_0);
  const __m512i second_factor = _mm512_set1_epi64(PHILOX_M4x32_1);

  int done = 0;
  for (; done + 8 * kChains <= quads; done += 8 * kChains) {
    Lanes a[kChains], b[kChains], c[kChains], d[kChains];
    FILLNET_UNROLL for (int i = 0; i < kChains; ++i) {
      a[i] = Lanes{0, 4, 1, 5, 2, 6, 3, 7} + (counter.v[0] + done + 8 * i);
      b[i] = Lanes{} + counter.v[1];
      c[i] = Lanes{} + counter.v[2];
      d[i] = Lanes{} + counter.v[3];
    }
    FILLNET_UNROLL for (uint32_t round = 0; round < 10; ++round) {
      FILLNET_UNROLL for (int i = 0; i < kChains; ++i) {
        const auto first = Lanes(_mm512_maskz_mul_epu32(0xff, __m512i(a[i]), first_factor));
        const auto second = Lanes(_mm512_maskz_mul_epu32(0xff, __m512i(c[i]), second_factor));
        a[i] = (second >> 32) ^ b[i] ^ (key.v[0] + round * PHILOX_W32_0);
        c[i] = (first >> 32) ^ d[i] ^ (key.v[1] + round * PHILOX_W32_1);
        b[i] = second;
        d[i] = first;
      }
    }
    FILLNET_UNROLL for (int i = 0; i < kChains; ++i) {
      const Lanes ab = (a[i] & 0xffffffff) | b[i] << 32;
      const Lanes cd = (c[i] & 0xffffffff) | d[i] << 32;
      uint32_t* const to = words + size_t{4} * (done + 8 * i);
      _mm512_storeu_si512(to, _mm512_maskz_unpacklo_epi64(0xff, __m512i(ab), __m512i(cd)));
      _mm512_storeu_si512(to + 16, _mm512_maskz_unpackhi_epi64(0xff, __m512i(ab), __m512i(cd)));
    }
  }
  return done;
}
#endif

}  // namespace

void random_words(const Random& random, int member, size_t first, int count, uint32_t* words) {
  const philox4x32_key_t key{
      {static_cast<uint32_t>(random.seed), static_cast<uint32_t>(random.seed >> 32)}};
  const philox4x32_ctr_t start{{static_cast<uint32_t>(first / 4), static_cast<uint32_t>(member),
                                random.step(member), random.purpose}};
  const int quads = divide_up(count, 4);
  int done = 0;
#ifdef __x86_64__
  if (best_vectors() == Vectors::avx512) done = philox_avx512(start, key, quads, words);
#endif

  vectorised([=] {
    // No `omp simd` here: it would put Philox's structs in memory, and the loop would stay scalar.
    const auto [quad, who, step, purpose] = start.v;
    const philox4x32_key_t own_key = key;
    for (int i = done, end = quads; i < end; ++i) {
      const philox4x32_ctr_t counter{{quad + i, who, step, purpose}};
      const philox4x32_ctr_t bits = philox4x32(counter, own_key);
      for (int lane = 0; lane < 4; ++lane) words[4 * i + lane] = bits.v[lane];
    }
  });
}

}  // namespace fillnet::cpu
