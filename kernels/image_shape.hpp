// How a row of a matrix holds an image: line by line, with a pixel's channels side by side.
#pragma once

#include "kernels/matrix.hpp"

namespace fillnet {

struct ImageShape {
  int height = 0;
  int width = 0;
  int channels = 1;

  bool operator==(const ImageShape&) const = default;

  constexpr int pixels() const { return height * width; }
  constexpr int values() const { return pixels() * channels; }
  constexpr int at(int y, int x) const { return (y * width + x) * channels; }
  constexpr bool holds(int y, int x) const { return y >= 0 && y < height && x >= 0 && x < width; }

  constexpr ImageShape with_channels(int count) const { return {height, width, count}; }
  constexpr ImageShape halved() const {
    return {divide_up(height, 2), divide_up(width, 2), channels};
  }
};

// The same memory with a row for each pixel. No padding may lie between the pixels, so the channels
// must be a multiple of this, unless an image is one pixel.
inline constexpr int kChannelMultiple = 16;

constexpr Operand by_pixel(Operand images, int channels) {
  images.rows *= images.cols / channels;
  images.cols = channels;
  return images;
}

}  // namespace fillnet
