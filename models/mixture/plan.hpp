// The size of the mixture method's networks and of their training, from the shape of the data.
#pragma once

#include "engine/residual_mlp.hpp"
#include "kernels/hide_cells.hpp"
#include "kernels/table_head.hpp"
#include "models/mixture/layout.hpp"
#include "models/model.hpp"

namespace fillnet::mixture {

struct Plan {
  ResidualMlp::Design network;
  int steps = 0;
  AdamSettings adam;
  Hiding hiding;  // without its matrices
  LossWeights training_loss, validation_loss;
  int held_out_rows = 0;   // by each member
  bool bootstrap = false;  // whether each member trains on a resample of the rows

  double flops() const {
    return 6 * ResidualMlp::weight_count(network) * network.members * network.rows * steps;
  }
};

Plan make_plan(const Data&, const Layout&, const Settings&);

}  // namespace fillnet::mixture
