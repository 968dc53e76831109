// Numbers such as -200 or 9999 that instruments and surveys write where they have no value.
#pragma once

#include <array>
#include <vector>

#include "io/read_options.hpp"

namespace fillnet {

// Throws if a repeated value lies far outside the rest in several columns of a table. Learning from
// it as if it were a measurement would spoil every fill, and only the user knows whether it is one.
void refuse_hole_codes(const Frame&, const std::vector<Origin>&);

// The same in two steps, for rows that are not all in memory at once.
class HoleCodes {
 public:
  // A column's lowest value, how often it occurs, and the next lowest.
  struct End {
    double value = std::numeric_limits<double>::infinity();
    int count = 0;
    double next = value;

    void add(double cell);
  };
  using Ends = std::vector<std::array<End, 2>>;  // for each column, and for its negative

  HoleCodes(int rows, size_t width);

  void add(int row, const double* cells);
  void refuse(const std::vector<Column>&, const std::vector<Origin>&) const;

 private:
  int stride_;
  Ends ends_;
};

}  // namespace fillnet
