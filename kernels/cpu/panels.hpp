// The product a' b of two bf16 matrices, a small tile at a time, with AVX-512's dot product.
//
// oneDNN multiplies about as fast. What it cannot do is fetch other memory meanwhile.
//
// The instruction multiplies 16 pairs of bf16 by 16 others, and adds both products of each pair to
// an fp32 sum. So the operands are first packed into panels of 32 columns, where each word holds a
// column's values from two rows.
#pragma once

#include "kernels/matrix.hpp"

namespace fillnet::cpu {

inline constexpr int kPanelCols = 32;
inline constexpr int kTileRows = 8;

// Whether this CPU has the instruction, and nothing faster for oneDNN to use, such as AMX.
bool has_panels();

struct alignas(64) TwoRows {
  uint32_t pairs[kPanelCols];
};

// Packs all of a member's rows, from `first_col`. What lies beyond the matrix is zero.
void pack_panel(Matrix<const Bf16>, int member, int first_col, TwoRows* panel);

// Eight columns of one panel times the whole of another.
struct TileProduct {
  const TwoRows* a;
  int first_col;  // of a's eight
  const TwoRows* b;
  size_t pairs;  // of rows, in each panel
  float* tile;
  size_t stride;
};

// The corners of tiles that the caller needs next. They may reach past their matrices.
struct TilesToFetch {
  const float* floats[3];
  const Bf16* halves;
  size_t stride;
};

void multiply_panels(const TileProduct&, const TilesToFetch&);

}  // namespace fillnet::cpu
