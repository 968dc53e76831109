// Two order statistics of each row: the values that a sort would put at two given places.
//
// A GPU sorts all the rows at once with Thrust, and a CPU selects in linear time. Both allocate, so
// this never runs inside a graph.
#pragma once

#include "kernels/backend.hpp"
#include "kernels/matrix.hpp"

namespace fillnet {

struct Quantiles {
  Matrix<const float> values;  // none is NaN
  int low_place = 0;           // from 0
  int high_place = 0;          // no less than low_place
  Matrix<float> bounds;        // for each row, the low value and the high one
};

void run_on_cpu(const Quantiles&, Share);
void run_on_gpu(const Quantiles&, Gpu&);

}  // namespace fillnet
