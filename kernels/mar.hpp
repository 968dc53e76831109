// Holes that are missing at random: each depends on what its row has shown so far (Yoon et al.,
// 2018; the imputeLM thesis, Eq. 3.1.2 to 3.1.5). For row i of n, column after column:
//
//   psi[i][j] = sum over k < j of (x[i][k] stayed observed ? w[k] x[i][k] : b[k])
//   P(x[i][j] goes missing) = p[j] n exp(-psi[i][j]) / (sum over rows l of exp(-psi[l][j]))
//
// MNAR is the same with psi[i][j] = w[j] x[i][j].
//
// Read literally that is O(rows x columns^2). But each row can carry its psi along and add one term
// per column, which leaves the sum over rows as the only thing that rows share. So one pass draws
// column j and at once adds up column j + 1, in parts whose totals the next pass merges. The order
// of all additions is fixed, so a device gives the same mask on every run.
//
// The data is transposed, to make a column contiguous. 8 bytes per cell, with psi in the cache; a
// CPU is bound by Philox and exp, and a GPU by its launch per column until there are 10^6 rows.
#pragma once

#include "kernels/backend.hpp"
#include "kernels/matrix.hpp"
#include "kernels/random.hpp"

namespace fillnet {

// The sum of exp(-psi) over some rows, as exp(-least) * sum. Psi passes 100 within a few hundred
// columns, where exp(-psi) itself is zero in fp32; this sum is never below one.
struct ExpSum {
  float least;
  float sum;

  static constexpr ExpSum of_nothing() { return {1e30f, 0}; }

  FILLNET_HOST_DEVICE ExpSum merged(ExpSum other) const {
    const float lower = at_most(least, other.least);
    return {lower, sum * fast_exp(lower - least) + other.sum * fast_exp(lower - other.least)};
  }
};

struct MarColumn {
  float rate;    // p
  float weight;  // w
  float bias;    // b

  constexpr float term(float value, float mask) const { return mask != 0 ? weight * value : bias; }
};

// The cell's mask. Sixteen random bits are enough for a chance, and halve the work of Philox.
constexpr float draw_mar_cell(float hole_chance, uint16_t bits) {
  return (static_cast<float>(bits) + 0.5f) * 0x1p-16f < hole_chance ? 0 : 1;
}

// All the matrices have one member. Element i of the mask uses half i % 2 of random word i / 2, the
// low half first.
struct Mar {
  static constexpr int kMostParts = 256;
  static constexpr Shape kTotalsShape{1, 2, 2 * kMostParts};

  Matrix<const float> values;      // columns x rows
  Matrix<const float> parameters;  // columns x 3: p, w and b
  bool is_mnar = false;
  Random random;
  Matrix<float> psi;     // scratch: 1 x rows
  Matrix<float> totals;  // scratch for a GPU, of kTotalsShape
  Matrix<float> mask;    // columns x rows; 1 is observed

  constexpr MarColumn column(int j) const {
    return {parameters[j][0], parameters[j][1], parameters[j][2]};
  }
  constexpr size_t first_word(int j, int row) const { return (mask[j] - mask.data + row) / 2; }

  // Times exp(total.least - psi), this is a cell's chance of being a hole.
  constexpr float chance_factor(int j, ExpSum total) const {
    return column(j).rate * static_cast<float>(values.cols) / total.sum;
  }
};

void run_on_cpu(const Mar&, Share);
void run_on_gpu(const Mar&, Gpu&);

}  // namespace fillnet
