#pragma once

#include "kernels/column_sums.hpp"

namespace fillnet::cpu {

// ColumnSums for `cols` columns of one member, on the calling thread.
void sum_columns(const ColumnSums&, int member, int first_col, int cols);

}  // namespace fillnet::cpu
