// Gathers a batch of incomplete rows and hides some more of their cells, for a network to predict.
// Here and in the kernels that follow it, a hole is NaN.
//
// A row either loses its cells as the data does, or loses each with one chance that is drawn for
// the row. The second kind teaches the network the columns that have no holes of their own.
// Memory-bound: 16 bytes per cell.
#pragma once

#include "kernels/batch.hpp"

namespace fillnet {

struct Hiding {
  // Where "as the data does" comes from: the holes of a donor, drawn from this one row of row
  // numbers, or else each cell's own chance of staying observed.
  Matrix<const int> donors;
  Matrix<const float> keep_chances;
  float like_the_data = 0;  // the share of such rows

  float least_rate = 0, most_rate = 0;  // for the other rows
  int channels = 1;                     // neighbouring cells that go together, as a pixel's do
};

// Row i of a member takes words 4i to 4i + 2 of `choices`. Element i takes word i of `random`, or
// that of its pixel's first channel.
struct HideCells {
  Matrix<const float> data;  // one member, which all share
  BatchRows rows;
  Hiding hiding;
  Random choices;
  Random random;
  Matrix<float> shown;    // the cells that the network may see
  Matrix<float> targets;  // the cells hidden here; NaN elsewhere
};

// How one row loses cells.
struct RowHiding {
  const float* pattern;  // a donor's cells or the row's keep-chances; null for a uniform rate
  bool is_donor;
  float rate;

  FILLNET_HOST_DEVICE RowHiding(const HideCells& k, int source, const uint32_t* choices)
      : pattern(nullptr),
        is_donor(!k.hiding.keep_chances),
        rate(Distribution::uniform(k.hiding.least_rate, k.hiding.most_rate).draw(choices[1])) {
    if (to_uniform(choices[0]) >= k.hiding.like_the_data) return;
    const Matrix<const int>& donors = k.hiding.donors;
    pattern =
        is_donor ? k.data[donors[0][choices[2] % donors.cols]] : k.hiding.keep_chances[source];
  }

  FILLNET_HOST_DEVICE float keep_chance(int col) const {
    if (pattern == nullptr) return 1 - rate;
    return is_donor ? (is_nan(pattern[col]) ? 0.f : 1.f) : pattern[col];
  }
};

FILLNET_HOST_DEVICE inline void hide_cell(float value, float keep_chance, uint32_t word,
                                          float& shown, float& target) {
  const bool kept = to_uniform(word) < keep_chance;
  shown = kept ? value : NAN;
  target = kept ? NAN : value;
}

void run_on_cpu(const HideCells&, Share);
void run_on_gpu(const HideCells&, Gpu&);

}  // namespace fillnet
