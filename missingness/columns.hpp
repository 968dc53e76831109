// Statistics of each column's observed cells.
#pragma once

#include <map>
#include <vector>

#include "missingness/data.hpp"

namespace fillnet {

// All zero for a column with no observed cell.
struct ColumnSummary {
  int observed = 0;
  double typical = 0;  // a number's mean; a category's commonest level
  double spread = 0;   // the standard deviation
  double low = 0;
  double high = 0;
};

// With limits, which are one for each column, a value beyond them counts as the limit.
std::vector<ColumnSummary> summarise_columns(const Data&, std::span<const double> lows = {},
                                             std::span<const double> highs = {});

// Each column's mean or commonest level, alone. It takes rows a piece at a time, and little memory
// for a column, of which a photograph has millions.
class TypicalValues {
 public:
  explicit TypicalValues(const Schema&);

  TypicalValues& add(const Data&);
  std::vector<double> take();  // leaves it empty

 private:
  std::vector<double> origins_, sums_;  // the sums are of differences from a first value
  std::vector<int> observed_;
  std::map<size_t, std::vector<int>> level_counts_;  // by column
};

// The least and the greatest of all the observed cells. If there is none, the first is the greater.
std::pair<double, double> overall_range(const std::vector<ColumnSummary>&);

}  // namespace fillnet
