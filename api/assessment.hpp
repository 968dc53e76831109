// How far a model's fills can be trusted.
#pragma once

#include <vector>

#include "api/binding.hpp"
#include "io/outcome.hpp"
#include "models/model.hpp"

namespace fillnet {

// Sets the card's errors and quantile counts. The guesses are scored as they would be written.
// `foreseen` is Model::foreseen_errors.
void record_errors(std::vector<HeldOutCell>, std::span<const double> foreseen,
                   const Data& trained_on, const Binding&, ModelCard&);

// For each of the frame's columns, the fills in rows or at places unlike any in training.
std::vector<size_t> count_extrapolations(const ModelCard&, const Frame&);
inline bool can_extrapolate(const ModelCard& card) {
  return !card.blind_spots.empty() || !card.unseen_pixels.empty();
}

// The counts are for each of the frame's columns, and may be of more rows than it has.
std::vector<ColumnOutcome> explain_columns(const ModelCard&, const Frame&,
                                           const std::vector<size_t>& holes,
                                           const std::vector<size_t>& extrapolated);

// The holes of an image that are at places which no training image showed.
std::vector<int> unseen_holes(const ModelCard&, const Frame&, int row);

}  // namespace fillnet
