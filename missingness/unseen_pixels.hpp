// A place that is a hole in every training image teaches a model nothing. Its neighbours still
// say more about it than the model's blank answer does.
#pragma once

#include "missingness/data.hpp"

namespace fillnet {

// The cells of a row that no image has observed, in order. None for a table.
std::vector<int> find_unseen_pixels(const Data&);

// Replaces these cells of a complete image, from the rim of each gap inwards, by the mean of the
// cells around them.
void fill_from_neighbours(std::span<double> image, ImageShape, std::span<const int> cells);

}  // namespace fillnet
