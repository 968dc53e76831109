// The thesis's downstream task: softmax regression, to see what a fill does to a later model.
#pragma once

#include "models/recipe.hpp"

namespace fillnet {

// Trains on the split's training rows, and returns the share of the others that it gets right. The
// data has no holes and is used unscaled; labels count from 0.
double classifier_accuracy(Trainer&, const Data&, std::span<const int> labels, const RowSplit&,
                           const Schedule&);

}  // namespace fillnet
