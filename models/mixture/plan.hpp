// The size of the mixture method's networks and of their training, from the shape of the data.
#pragma once

#include "kernels/hide_cells.hpp"
#include "kernels/table_head.hpp"
#include "models/mixture/layout.hpp"
#include "models/mixture/trunk.hpp"
#include "models/model.hpp"

namespace fillnet::mixture {

struct Plan {
  Trunk::Design network;
  int steps = 0;
  AdamSettings adam;
  Hiding hiding;          // without its matrices
  int held_out_rows = 0;  // by each member

  // For multiple imputation each member trains on a resample of the rows, and for all its steps: a
  // network that stops early is too smooth, and its draws weaken the relations between columns.
  bool bootstrap = false;

  double step_flops() const {
    return 6 * Trunk::multiply_adds(network) * network.members * network.rows;
  }
  double flops() const { return step_flops() * steps; }
};

// Resamples enough for any number of draws.
inline constexpr int kEnoughResamples = 10;

// Unless the settings say which, images get the U-Net if they are not tiny. Hidden widths alone ask
// for the MLP.
bool uses_unet(const Schema&, const Settings&);

Plan make_plan(const Data&, const Layout&, const Settings&);

// A best guess needs only the mean, which goes on improving after the spreads have begun to
// overfit. So training leans a little towards the mean, and validation looks at nothing else. It
// goes mostly by the absolute error: among squared ones, a few huge values would decide when
// training stops.
inline constexpr LossWeights kTrainingLoss{.squared_error = 0.3f, .most_gradient = 100};
inline constexpr LossWeights kValidationLoss{
    .likelihood = 0, .squared_error = 0.1f, .absolute_error = 1, .category = 0.5f};

}  // namespace fillnet::mixture
