// How good a fill is, given the truth.
#pragma once

#include <optional>

#include "missingness/data.hpp"

namespace fillnet {

// An error is the RMSE for a number, and the share wrong for a category.
struct ColumnScore {
  int cells = 0;  // that were hidden, and that the truth has
  double error = 0;
  double typical_error = 0;  // of filling in the observed cells' mean or commonest category
};

// A figure is absent if it has no cell to go by.
struct Score {
  std::vector<ColumnScore> columns;
  int64_t cells = 0;
  int64_t changed_cells = 0;          // observed ones, which a fill should leave alone
  std::optional<double> rmse;         // over all the numbers' cells together
  std::optional<double> share_wrong;  // over all the categories' cells

  // The error over the typical error: 1 is no better than mean/mode. In a table this is averaged
  // over columns, so that their units do not matter; images are taken as a whole.
  std::optional<double> relative_error;
};

// All three have one schema. Throws if their rows differ in number or a hole is left unfilled.
Score score_fill(const Data& truth, const Data& holes, const Data& filled);

}  // namespace fillnet
