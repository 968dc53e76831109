// Sorting the lines below a table's header into data and the rest, and cutting it into pieces.
#pragma once

#include "io/table.hpp"

namespace fillnet {

// The number of cells up to the last one that holds something.
size_t used_width(const Cells&);

// Sets the table's cuts and row starts, from the row at `start` on. Returns how many columns are
// used.
size_t find_rows(Table&, size_t start, size_t piece_bytes, Notes&);

}  // namespace fillnet
