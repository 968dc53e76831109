// Making holes on purpose. In a mask, 1 is an observed cell and 0 a hole.
// Element i of a member's output uses random word i.
#pragma once

#include "kernels/backend.hpp"
#include "kernels/matrix.hpp"
#include "kernels/random.hpp"

namespace fillnet {

FILLNET_HOST_DEVICE inline float sample_mask(float keep_chance, float least_hole_chance,
                                             uint32_t word) {
  return to_uniform(word) < at_least(1 - keep_chance, least_hole_chance) ? 0 : 1;
}

// Each cell stays observed with its own chance, but is a hole with `least_hole_chance` or more.
// Bound by Philox on a CPU and by memory on a GPU.
struct SampleMask {
  Matrix<const float> keep_chances;  // without them, all are 1
  float least_hole_chance = 0;
  Random random;
  Matrix<float> mask;
};

// corrupted = mask ? values : a draw of the placeholder. Memory-bound: 10 bytes per element.
//
// A category is one cell of the mask and several one-hot features, which go missing together.
struct Corrupt {
  Matrix<const float> values;
  Matrix<const float> mask;
  Matrix<const int> cell_of_feature;  // one row for all members; without it, feature j is cell j
  Distribution placeholder;
  Random random;
  Operand corrupted;
};

void run_on_cpu(const SampleMask&, Share);
void run_on_gpu(const SampleMask&, Gpu&);
void run_on_cpu(const Corrupt&, Share);
void run_on_gpu(const Corrupt&, Gpu&);

}  // namespace fillnet
