// Choosing rows of the data, and bringing them to the device.
#pragma once

#include <span>
#include <vector>

#include "engine/buffer.hpp"
#include "kernels/random.hpp"
#include "models/model.hpp"

namespace fillnet {

std::vector<int> first_rows(int count);  // 0, 1, 2, ...
std::vector<int> complete_rows(const Data&);
std::vector<int> incomplete_rows(const Data&);

// The share of these rows' cells that are holes; 0 if there is no row.
double hole_share(const Data&, std::span<const int> rows);

// A matrix whose row i is what `write` puts, over zeros, for rows[i]. Little memory is used on the
// way.
Buffer<float> upload_rows(Stream&, std::span<const int> rows, int cols,
                          const std::function<void(int row, float* values)>& write);

// Copies of `rows` that have, besides their own holes, those of random incomplete rows. Where
// there are none, a fifth of the cells are hidden at random.
struct Trial {
  std::vector<int> rows;
  Data data;
};
Trial hide_like_the_data(const Data&, std::span<const int> rows, Random);

// The cells that the trial hid, with the guesses that `filled` has for them.
std::vector<HeldOutCell> held_out_cells(const Data&, const Trial&, const Data& filled);

}  // namespace fillnet
