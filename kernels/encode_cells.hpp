// Turns rows with holes into a network's input. The features of a row are, in order:
//
//   values    each number, or its Gaussian fill, with far tails drawn in
//   flags     for each cell, whether it is shown
//   ramps     each climbs from -1/2 to 1/2 across one stretch of a number's range
//   levels    one-hot categories
//
// With ramps between a number's quantiles, the first layer alone can make any piecewise-linear
// function of it, which copes with skew and spikes. A hole's ramps and levels are zero.
// Bound by arithmetic: a look-up and a ramp for every two bytes written.
#pragma once

#include "kernels/backend.hpp"
#include "kernels/matrix.hpp"

namespace fillnet {

FILLNET_HOST_DEVICE inline float value_feature(float x) { return x / sqrtf(1 + x * x / 16); }

constexpr float flag_feature(float x, float usual) { return (is_nan(x) ? 0.f : 1.f) - usual; }

constexpr float ramp_feature(float x, float start, float slope) {
  return is_nan(x) ? 0 : clamp((x - start) * slope, 0, 1) - 0.5f;
}

constexpr float level_feature(float x, float level) { return x == level ? 1.5f : 0; }

struct EncodeCells {
  Matrix<const float> shown;
  Matrix<const float> filled;  // empty for no values
  float usual_flag = 0;        // about the share of cells shown, which centres the flags

  // One row each, with an entry for every ramp and then every level.
  Matrix<const int> cells;
  Matrix<const float> starts;  // a level's is its index
  Matrix<const float> slopes;
  int ramps = 0;

  Operand features;
};

void run_on_cpu(const EncodeCells&, Share);
void run_on_gpu(const EncodeCells&, Gpu&);

}  // namespace fillnet
