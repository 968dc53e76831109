// CelebA's aligned faces, prepared as in the code of MisGAN, which GAMIN's paper follows.
#pragma once

#include <string>

#include "missingness/data.hpp"

namespace fillnet {

// The folder's JPEG and PNG files in the order of their names; if `most` is not zero, the first so
// many. The middle 108 x 108 pixels of each become 64 x 64, from 0 to 1. No rows if there are none.
Data read_faces(const std::string& folder, int most);

}  // namespace fillnet
