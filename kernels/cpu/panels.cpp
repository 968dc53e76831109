#include "kernels/cpu/panels.hpp"

#include <oneapi/dnnl/dnnl.hpp>

#include "kernels/cpu/loops.hpp"

#ifdef __x86_64__
#include <immintrin.h>
#endif

namespace fillnet::cpu {

bool has_panels() {
  static const bool has = dnnl::get_effective_cpu_isa() == dnnl::cpu_isa::avx512_core_bf16;
  return has;
}

void pack_panel(Matrix<const Bf16> matrix, int member, int first_col, TwoRows* panel) {
  static constexpr Bf16 kZeros[kPanelCols] = {};
  vectorised([=] {
    const size_t stride = matrix.stride();
    const Bf16* const first = matrix.member(member) + first_col;
    const auto pack = [=, rows = matrix.rows](int cols) {
      for (int row = 0; row < rows; row += 2) {
        const Bf16* const low = first + row * stride;
        const Bf16* const high = row + 1 < rows ? low + stride : kZeros;
        uint32_t* const pairs = panel[row / 2].pairs;
#pragma omp simd
        for (int j = 0; j < cols; ++j) pairs[j] = low[j].bits | uint32_t{high[j].bits} << 16;
        std::fill(pairs + cols, pairs + kPanelCols, 0);
      }
    };
    // A constant count leaves no loop within a row.
    const size_t left = stride - first_col;
    left >= kPanelCols ? pack(kPanelCols) : left == 24 ? pack(24) : left == 16 ? pack(16) : pack(8);
  });
}

#ifdef __x86_64__
// The tile's 16 vectors stay in registers. The fetches are spread through the loop, a row at a
// time: many at once would fill the queue of misses, and stall it.
[[gnu::target("avx512f,avx512bf16")]] void multiply_panels(const TileProduct& product,
                                                           const TilesToFetch& wanted) {
  const auto [a, first_col, b, pairs, tile, stride] = product;
  __m512 sums[kTileRows][2] = {};
  for (size_t row = 0, p = 0; row < kTileRows; ++row) {
    for (const float* const floats : wanted.floats) {
      __builtin_prefetch(floats + row * wanted.stride, 0, 2);
      __builtin_prefetch(floats + row * wanted.stride + 16, 0, 2);
    }
    __builtin_prefetch(wanted.halves + row * wanted.stride, 0, 2);

    for (; p < (row + 1) * pairs / kTileRows; ++p) {
      const auto left = __m512bh(_mm512_load_si512(b[p].pairs));
      const auto right = __m512bh(_mm512_load_si512(b[p].pairs + 16));
      const uint32_t* const factors = a[p].pairs + first_col;
      FILLNET_UNROLL for (int i = 0; i < kTileRows; ++i) {
        const auto factor = __m512bh(_mm512_set1_epi32(static_cast<int>(factors[i])));
        sums[i][0] = _mm512_dpbf16_ps(sums[i][0], factor, left);
        sums[i][1] = _mm512_dpbf16_ps(sums[i][1], factor, right);
      }
    }
  }
  FILLNET_UNROLL for (int i = 0; i < kTileRows; ++i) {
    _mm512_storeu_ps(tile + i * stride, sums[i][0]);
    _mm512_storeu_ps(tile + i * stride + 16, sums[i][1]);
  }
}
#else
void multiply_panels(const TileProduct&, const TilesToFetch&) {
  throw std::logic_error("this CPU has no dot product of bf16");
}
#endif

}  // namespace fillnet::cpu
