// Classifiers, which show what a fill does to a later model. Their data has no holes and is used
// unscaled, and labels count from 0.
#pragma once

#include "engine/network.hpp"
#include "models/recipe.hpp"

namespace fillnet {

// Some rows, on the device.
Buffer<float> upload_unscaled(Stream&, const Data&, std::span<const int> rows);

// The network's outputs are logits, one for each class.
void train_classifier(Trainer&, Network&, const Data&, std::span<const int> labels,
                      std::span<const int> rows, const Schedule&);

// The likeliest class of each row.
std::vector<int> likeliest(Stream&, Matrix<const float> logits);

// The thesis's downstream task: softmax regression. Trains on the split's training rows, and
// returns the share of the others that it gets right.
double classifier_accuracy(Trainer&, const Data&, std::span<const int> labels, const RowSplit&,
                           const Schedule&);

}  // namespace fillnet
