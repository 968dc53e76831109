#pragma once

#include "engine/trainer.hpp"
#include "models/mixture/layout.hpp"
#include "models/model.hpp"

namespace fillnet::mixture {

// Trains imputeLM's missingness predictor, and returns every cell's chance of staying observed, for
// Hiding::keep_chances. The data must have a hole. `share` is Stage's.
Buffer<float> learn_keep_chances(Trainer&, const Data&, const Layout&, const Settings&,
                                 double share);

}  // namespace fillnet::mixture
