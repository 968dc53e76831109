// Writing a table back: its own bytes, with some cells replaced.
#pragma once

#include <functional>
#include <string>

#include "io/output.hpp"
#include "io/table.hpp"

namespace fillnet {

// `given` is what read_frame made of the table, and `filled` is that with its holes filled.
void write_table(const Table&, const Frame& given, const Frame& filled, OutputFile&);

// The long layout of R's mice: the input, then each draw, with `.imp` and `.id` in front.
void write_long_table(const Table&, const Frame& given, int draws,
                      const std::function<Frame(int)>& draw, OutputFile&);

// Makes a hole of each cell that is set in `hidden` (row-major), marked as the table marks its own.
void write_table_with_holes(const Table&, const Frame& given, const std::vector<bool>& hidden,
                            OutputFile&);

}  // namespace fillnet
