// Cropping and resizing one image with holes, on the host.
#pragma once

#include "missingness/data.hpp"

namespace fillnet::mixture {

struct Crop {
  int top = 0, left = 0;
  bool upside_down = false, mirrored = false;
};

// What lies beyond the image becomes holes.
void cut(std::span<const double> image, ImageShape, Crop, std::span<double> tile,
         ImageShape tile_shape);

// The holes with no value of their channel within this many pixels, down and across.
std::vector<int> holes_beyond(int reach, std::span<const double> image, ImageShape);

// Each 2 x 2 square's mean, or a hole where it has no value.
std::vector<double> shrink(std::span<const double> image, ImageShape);

// A cell of an image of this shape, interpolated from the complete image of half its size.
double enlarged_at(int cell, std::span<const double> half, ImageShape);

}  // namespace fillnet::mixture
