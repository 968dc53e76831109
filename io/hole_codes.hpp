// Numbers such as -200 or 9999 that instruments and surveys write where they have no value.
#pragma once

#include <vector>

#include "io/read_options.hpp"

namespace fillnet {

// Throws if a repeated value lies far outside the rest in several columns of a table. Learning from
// it as if it were a measurement would spoil every fill, and only the user knows whether it is one.
void refuse_hole_codes(const Frame&, const std::vector<Origin>&);

}  // namespace fillnet
