#include "kernels/cpu/overlapped_update.hpp"

#include <oneapi/dnnl/dnnl.hpp>

#include "kernels/cpu/adam.hpp"
#include "kernels/cpu/loops.hpp"

#ifdef __x86_64__
#include <immintrin.h>
#endif

namespace fillnet::cpu {

// With AMX, oneDNN's product is the faster by far. Past this batch the operands leave the L2 cache,
// and Adam is too little of the work to matter.
bool can_overlap(const FusedUpdate& k) {
  static const bool has_dot_product =
      dnnl::get_effective_cpu_isa() == dnnl::cpu_isa::avx512_core_bf16;
  return has_dot_product && k.inputs.is_bf16 && k.inputs.rows <= 512;
}

#ifdef __x86_64__
namespace {

constexpr int kTileRows = 8;
constexpr int kTileCols = 32;

// The instruction multiplies 16 pairs of bf16 by 16 others, and adds both products of each pair to
// an fp32 sum. So the operands are packed into panels of 32 columns, where each word holds a
// column's values from two rows.
struct alignas(64) TwoRows {
  uint32_t pairs[kTileCols];
};

// What lies beyond the matrix is zero.
void pack_panel(Matrix<const Bf16> matrix, int member, int first_col, TwoRows* panel) {
  static constexpr Bf16 kZeros[kTileCols] = {};
  const size_t stride = matrix.stride();
  const auto pack = [&](int cols) {
    for (int row = 0; row < matrix.rows; row += 2) {
      const Bf16* const low = matrix.member(member) + row * stride + first_col;
      const Bf16* const high = row + 1 < matrix.rows ? low + stride : kZeros;
      uint32_t* const pairs = panel[row / 2].pairs;
#pragma omp simd
      for (int j = 0; j < cols; ++j) pairs[j] = low[j].bits | uint32_t{high[j].bits} << 16;
      std::fill(pairs + cols, pairs + kTileCols, 0);
    }
  };
  // A constant count leaves no loop within a row.
  const size_t left = stride - first_col;
  left >= kTileCols ? pack(kTileCols) : left == 24 ? pack(24) : left == 16 ? pack(16) : pack(8);
}

// As __builtin_prefetch numbers them.
enum Cache { kL2 = 2, kL1 = 3 };

// A row of a tile. GCC would drop a call that does nothing else.
template <Cache kInto, class T>
[[gnu::always_inline]] inline void fetch(const T* row) {
  for (size_t j = 0; j < kTileCols; j += 64 / sizeof(T)) __builtin_prefetch(row + j, 0, kInto);
}

// Eight columns of the panel `a`, from `first_col`, times the whole of `b`. The 16 vectors of sums
// stay in registers. The weights of the tile at `later` are fetched a row at a time: many misses at
// once would fill their queue, and stall the loop.
template <Cache kInto>
[[gnu::target("avx512f,avx512bf16")]] void multiply(const TwoRows* a, int first_col,
                                                    const TwoRows* b, size_t pairs,
                                                    const AdamTensor& state, size_t later,
                                                    float (&tile)[kTileRows][kTileCols]) {
  __m512 sums[kTileRows][2] = {};
  for (size_t row = 0, p = 0; row < kTileRows; ++row) {
    fetch<kInto>(state.weights.data + later + row * state.weights.stride());
    fetch<kInto>(state.rounded + later + row * state.weights.stride());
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
    _mm512_storeu_ps(tile[i], sums[i][0]);
    _mm512_storeu_ps(tile[i] + 16, sums[i][1]);
  }
}

template <Cache kInto>
[[gnu::flatten, gnu::target("avx512f,avx512vl,avx512bw,avx512dq,fma,avx512bf16")]] void
update_tiles(const FusedUpdate& k, AdamStep step, Block block) {
  const size_t pairs = divide_up(k.inputs.rows, 2);
  const size_t panels = divide_up(block.cols, kTileCols);
  TwoRows* const x = scratch<TwoRows>((1 + panels) * pairs);
  TwoRows* const dy = x + pairs;
  for (int col = 0; col < block.cols; col += kTileCols)
    pack_panel(k.gradients.as<Bf16>(), block.member, block.first_col + col,
               dy + col / kTileCols * pairs);

  const AdamTensor state = k.weights;
  const size_t stride = state.weights.stride();
  const size_t ahead = std::min<size_t>(panels, 4);
  for (int row = 0; row < block.rows; row += kTileRows) {
    const Block band = block.some_rows(row, kTileRows);
    if (row % kTileCols == 0) pack_panel(k.inputs.as<Bf16>(), band.member, band.first_row, x);
    const auto corner = [&](size_t p) {  // past the last panel, it is in the next band
      return band.start_in(state.weights) +
             (p < panels ? kTileCols * p : kTileRows * stride + kTileCols * (p - panels));
    };
    for (size_t p = 0; p < panels; ++p) {
      const size_t first = corner(p);
      const size_t later = corner(p + ahead);
      const int left = band.padded_cols() - static_cast<int>(p) * kTileCols;
      alignas(64) float tile[kTileRows][kTileCols];
      multiply<kInto>(x, row % kTileCols, dy + p * pairs, pairs, state, later, tile);
      for (int i = 0; i < band.rows; ++i) {
        fetch<kInto>(state.means + later + i * stride);
        fetch<kInto>(state.squares + later + i * stride);
        const auto run = [&](int cols) {
          adam_run(step, state, first + i * stride, cols, tile[i]);
        };
        left >= kTileCols ? run(kTileCols) : run(left);  // a constant count leaves no loop
      }
    }
  }
}

}  // namespace

void update_overlapped(const FusedUpdate& k, AdamStep step, const Block& block) {
  // Rows that are whole pages apart would crowd one set of the L1 cache.
  if (k.weights.weights.stride() % 1024 == 0) return update_tiles<kL2>(k, step, block);
  update_tiles<kL1>(k, step, block);
}
#else
void update_overlapped(const FusedUpdate&, AdamStep, const Block&) {
  throw std::logic_error("this CPU has no dot product of bf16");
}
#endif

}  // namespace fillnet::cpu
