// The report's pictures of images, as HTML with the PNGs inside it.
#pragma once

#include <string>

#include "io/frame.hpp"

namespace fillnet {

// Some of the images that have holes, each above its filled self.
std::string before_and_after(const Frame& given, const Frame& filled);

// How often each pixel is a hole.
std::string hole_map(const Frame&);

}  // namespace fillnet
