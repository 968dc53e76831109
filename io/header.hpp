// Finding a table's header among titles, notes and units, or that it has none.
#pragma once

#include <optional>

#include "io/csv.hpp"
#include "io/read_options.hpp"

namespace fillnet {

// Both are indices into the sample.
struct TableTop {
  std::optional<size_t> header;
  size_t first_data = 0;
};

TableTop find_top(const std::vector<SampleRow>& sample, const ReadOptions&);

}  // namespace fillnet
