// For the cases whose rows are images. They have one member, so the table's sizes are put to other
// uses.
#pragma once

#include <algorithm>

#include "kernels/image_shape.hpp"
#include "tests/kernels/cases/trial.hpp"

namespace fillnet::testing {

// A hidden layer's maps, with about as many values as the size has columns.
inline ImageShape maps_for(Size size) {
  const int channels = size.cols % 2 == 0 && size.cols > 64 ? 32 : 16 * (1 + size.depth % 3);
  const int pixels = size.cols < 256 ? divide_up(size.cols, 4) : divide_up(size.cols, channels);
  const auto height = static_cast<int>(std::sqrt(pixels));
  return {height, pixels / height, channels};
}

inline Shape rows_of(int images, ImageShape size) { return {1, images, size.values()}; }

struct ImagePlace {
  int y, x, channel;

  ImagePlace(ImageShape size, int col)
      : y(col / size.channels / size.width),
        x(col / size.channels % size.width),
        channel(col % size.channels) {}
};

// Zero outside the image.
inline double pixel_of(const Array& images, ImageShape size, int image, int y, int x, int channel) {
  if (y < 0 || x < 0 || y >= size.height || x >= size.width) return 0;
  return images(0, image, (y * size.width + x) * size.channels + channel);
}

}  // namespace fillnet::testing
