// Kinds of row in which a column was never observed, such as a puberty stage in infants. A fill
// there is an extrapolation, and held-out cells say nothing about its error.
#pragma once

#include <vector>

#include "missingness/data.hpp"

namespace fillnet {

struct BlindSpot {
  int column;
  int by;  // the rows are those whose value in this column lies in [low, high]
  double low;
  double high;
  double share;  // of the column's holes that lie in these rows

  bool covers(std::span<const double> row) const { return row[by] >= low && row[by] <= high; }
};

// Each column's largest few, largest first: a category of another column, or an end of a number's
// range, with too many rows for the holes to have fallen there by chance. Large tables are sampled.
std::vector<BlindSpot> find_blind_spots(const Data&);

}  // namespace fillnet
