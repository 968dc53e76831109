// From a table's text to its values.
#pragma once

#include "io/table.hpp"

namespace fillnet {

Frame read_frame(const Table&, const ReadOptions&, Notes&);

}  // namespace fillnet
