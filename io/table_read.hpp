// From a table's text to its values.
#pragma once

#include "io/contents.hpp"
#include "io/table.hpp"

namespace fillnet {

Contents read_contents(const Table&, const ReadOptions&, Notes&);

}  // namespace fillnet
