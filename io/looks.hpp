// Finding how each column of a text table writes its numbers.
#pragma once

#include <vector>

#include "io/survey.hpp"

namespace fillnet {

// Decides each column's decimal point and unit, sets its look, and marks the spellings that are
// numbers in that look. Throws where "1,234" can be read in two ways that matter.
void find_looks(const Table&, const ReadOptions&, const std::vector<Origin>&, std::vector<Column>&,
                std::vector<Survey>&);

}  // namespace fillnet
