// Stands in for the toolkit's warp matrix functions, for 16 x 16 x 16 tiles.
//
// Which lane holds which element is unspecified, so here a lane owns half a row of the result and
// loads all that it needs for it.
#pragma once

#include <type_traits>

#include "tests/shim/emulator/emulator.hpp"

namespace nvcuda::wmma {

struct matrix_a;
struct matrix_b;
struct accumulator;
struct row_major;
struct col_major;
enum layout_t { mem_row_major, mem_col_major };

template <class Use, int M, int N, int K, class T, class Layout = void>
struct fragment {
  static_assert(M == 16 && N == 16 && K == 16);
  static constexpr int kRows = std::is_same_v<Use, matrix_b> ? 16 : 1;
  static constexpr int kCols = std::is_same_v<Use, matrix_a> ? 16 : 8;
  static constexpr int num_elements = kRows * kCols;

  // Calls body(element, its offset in memory) for this lane's part of the tile at `address`.
  template <class Body>
  static void for_each(const T* address, unsigned stride, bool by_rows, const Body& body) {
    if (reinterpret_cast<uintptr_t>(address) % 32 != 0 || stride * sizeof(T) % 16 != 0) {
      emulator::fail("a WMMA tile needs a 32-byte address and a 16-byte stride");
    }
    emulator::wait_for_lanes(~0u);
    const int first_row = kRows == 16 ? 0 : emulator::lane() / 2;
    const int first_col = kCols == 16 ? 0 : emulator::lane() % 2 * 8;
    for (int i = 0; i < num_elements; ++i) {
      const int row = first_row + i / kCols;
      const int col = first_col + i % kCols;
      body(i, by_rows ? row * stride + col : col * stride + row);
    }
    emulator::wait_for_lanes(~0u);
  }

  float x[num_elements];
};

using Sums = fragment<accumulator, 16, 16, 16, float>;

inline void fill_fragment(Sums& sums, float value) {
  for (float& sum : sums.x) sum = value;
}

template <class Use, class T, class Layout>
void load_matrix_sync(fragment<Use, 16, 16, 16, T, Layout>& tile, const T* from, unsigned stride) {
  tile.for_each(from, stride, std::is_same_v<Layout, row_major>,
                [&](int i, size_t offset) { tile.x[i] = static_cast<float>(from[offset]); });
}

inline void store_matrix_sync(float* to, const Sums& sums, unsigned stride, layout_t layout) {
  Sums::for_each(to, stride, layout == mem_row_major,
                 [&](int i, size_t offset) { to[offset] = sums.x[i]; });
}

template <class A, class B>
void mma_sync(Sums& result, const A& a, const B& b, const Sums& before) {
  for (int col = 0; col < Sums::kCols; ++col) {
    float sum = before.x[col];
    for (int i = 0; i < 16; ++i) sum += a.x[i] * b.x[i * B::kCols + col];
    result.x[col] = sum;
  }
}

}  // namespace nvcuda::wmma
