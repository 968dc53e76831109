// A training run as the command line sees it: a progress bar, checkpoints, and the loss curve.
#pragma once

#include <string>
#include <vector>

#include "api/imputer.hpp"
#include "apps/fillnet/commands.hpp"

namespace fillnet {

// Empty if the output is a stream, which has no place beside it.
std::string checkpoint_path(const TrainArguments&);

// Returns every report of progress. The checkpoint stays until the output is safe.
std::vector<Progress> fit(Imputer&, const Frame&, const TrainArguments&);
void remove_checkpoint(const TrainArguments&);

}  // namespace fillnet
