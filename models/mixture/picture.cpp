#include "models/mixture/picture.hpp"

#include <algorithm>

namespace fillnet::mixture {
namespace {

// Marks all that is within reach of a mark, along one line of `count` places, `step` apart.
void widen(int reach, char* marks, int count, ptrdiff_t step) {
  constexpr char kWidened = 2;
  for (const int direction : {1, -1}) {
    int distance = reach;
    for (int i = direction > 0 ? 0 : count - 1; i >= 0 && i < count; i += direction) {
      distance = marks[i * step] == 1 ? 0 : distance + 1;
      if (distance > 0 && distance <= reach) marks[i * step] = kWidened;
    }
  }
  for (int i = 0; i < count; ++i) marks[i * step] = std::min<char>(marks[i * step], 1);
}

}  // namespace

void cut(std::span<const double> image, ImageShape shape, Crop crop, std::span<double> tile,
         ImageShape tile_shape) {
  for (int i = 0; i < tile_shape.height; ++i) {
    const int y = crop.top + (crop.upside_down ? tile_shape.height - 1 - i : i);
    for (int j = 0; j < tile_shape.width; ++j) {
      const int x = crop.left + (crop.mirrored ? tile_shape.width - 1 - j : j);
      const bool inside = y < shape.height && x < shape.width;
      for (int c = 0; c < shape.channels; ++c)
        tile[tile_shape.at(i, j) + c] = inside ? image[shape.at(y, x) + c] : kHole;
    }
  }
}

std::vector<int> holes_beyond(int reach, std::span<const double> image, ImageShape shape) {
  std::vector<char> near(image.size());
  std::ranges::transform(image, near.begin(), [](double value) { return !is_hole(value); });
  const int line = shape.at(1, 0);
  for (int y = 0; y < shape.height; ++y) {
    for (int c = 0; c < shape.channels; ++c)
      widen(reach, &near[shape.at(y, 0) + c], shape.width, shape.channels);
  }
  for (int cell = 0; cell < line; ++cell) widen(reach, &near[cell], shape.height, line);

  std::vector<int> holes;
  for (int cell = 0; cell < std::ssize(near); ++cell) {
    if (near[cell] == 0) holes.push_back(cell);
  }
  return holes;
}

std::vector<double> shrink(std::span<const double> image, ImageShape shape) {
  const ImageShape half = shape.halved();
  std::vector<double> means(half.values());
  std::vector<char> counts(means.size());
  for (int y = 0; y < shape.height; ++y) {
    for (int x = 0; x < shape.width; ++x) {
      for (int c = 0; c < shape.channels; ++c) {
        const double value = image[shape.at(y, x) + c];
        if (is_hole(value)) continue;
        means[half.at(y / 2, x / 2) + c] += value;
        ++counts[half.at(y / 2, x / 2) + c];
      }
    }
  }
  for (size_t i = 0; i < means.size(); ++i) means[i] = counts[i] > 0 ? means[i] / counts[i] : kHole;
  return means;
}

double enlarged_at(int cell, std::span<const double> half, ImageShape shape) {
  const ImageShape small = shape.halved();
  const int y = cell / shape.channels / shape.width;
  const int x = cell / shape.channels % shape.width;
  // A pixel lies a quarter of the way from its own square's centre to the next one's.
  const auto next = [](int i, int count) {
    return std::clamp(i / 2 + 2 * (i % 2) - 1, 0, count - 1);
  };
  const auto along = [&](int line) {
    const auto value = [&](int j) { return half[small.at(line, j) + cell % shape.channels]; };
    return std::lerp(value(x / 2), value(next(x, small.width)), 0.25);
  };
  return std::lerp(along(y / 2), along(next(y, small.height)), 0.25);
}

}  // namespace fillnet::mixture
