#pragma once

#include "apps/common/figures.hpp"
#include "apps/train_imputelm/protocol.hpp"

namespace fillnet {

// One run of the thesis: make holes, train, fill, and score.
Figures run_experiment(const Experiment&, const Monitor&);

}  // namespace fillnet
