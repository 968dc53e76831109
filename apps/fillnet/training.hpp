// A training run as the command line sees it: a progress bar, checkpoints, and the loss curve.
#pragma once

#include <string>
#include <vector>

#include "api/imputer.hpp"
#include "apps/fillnet/commands.hpp"
#include "io/dataset.hpp"

namespace fillnet {

// Joins the other ranks, if mpirun has started any, and settles the threads. Only rank 0 speaks.
void start_run(TrainArguments&);

// Reads the data, says what it holds, and checks that every rank has the same. `more` is whatever
// else the ranks must agree on.
Dataset read_data(const TrainArguments&, const std::string& more = "");

// Empty if the output is a stream, which has no place beside it.
std::string checkpoint_path(const TrainArguments&);

// Returns every report of progress. The checkpoint stays until the output is safe.
std::vector<Progress> fit(Imputer&, const Dataset&, const TrainArguments&);
void remove_checkpoint(const TrainArguments&);

}  // namespace fillnet
