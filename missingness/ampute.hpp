// Hiding a chosen share of the cells, by any mechanism.
#pragma once

#include <cstdint>

#include "kernels/options.hpp"
#include "missingness/data.hpp"
#include "missingness/mechanism.hpp"

namespace fillnet {

struct Amputation {
  Mechanism mechanism = Mechanism::mcar;
  double rate = 0.2;  // the share of a chosen row's observed cells to hide
  double rows = 1;    // the share of the rows to choose, at random
  uint64_t seed = 1;
};

// Returns the rate that it reached, which is within 0.02 of the one asked for, or within a cell if
// the data is tiny. Throws, with the data unchanged, if the mechanism cannot come so close.
double ampute(Data&, const Amputation&, const DeviceOptions& = {});

}  // namespace fillnet
