// Writing a table back: its own bytes, with some cells replaced.
#pragma once

#include <string>

#include "io/output.hpp"
#include "io/table.hpp"

namespace fillnet {

// `given` is what was read from the piece, and `filled` is that with its holes filled.
std::string filled_piece(const Table&, int piece_index, const Frame& given, const Frame& filled);

// The long layout of R's mice: the input, then each draw, with `.imp` and `.id` in front.
std::string long_header(const Table&);
std::string long_piece(const Table&, int piece_index, int imputation, const Frame& given,
                       const Frame& drawn);

// Makes a hole of each cell that is set in `hidden` (row-major), marked as the table marks its own.
void write_table_with_holes(const Table&, const Frame& given, const std::vector<bool>& hidden,
                            OutputFile&);

}  // namespace fillnet
