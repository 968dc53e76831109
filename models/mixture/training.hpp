// Trains the mixture method's ensembles.
#pragma once

#include <span>
#include <string>

#include "engine/batches.hpp"
#include "models/mixture/plan.hpp"

namespace fillnet::mixture {

// The training of one ensemble.
struct Course {
  std::string prefix;  // of its tensors
  Plan plan;
  RowLists held_out_rows;  // of each member; set by `train`
};

// Returns the networks' weights and their Gaussians.
Tensors train(Stream&, const Data&, const Layout&, std::span<Course>, const Settings&,
              const Monitor&, int threads);

}  // namespace fillnet::mixture
