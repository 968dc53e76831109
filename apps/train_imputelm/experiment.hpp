#pragma once

#include "apps/train_imputelm/protocol.hpp"

namespace fillnet {

using Figures = std::vector<std::pair<std::string, double>>;

// One run of the thesis: make holes, train, fill, and score.
Figures run_experiment(const Experiment&, const Monitor&);

}  // namespace fillnet
