#include "io/sheet.hpp"

#include <algorithm>
#include <array>

#include "io/png.hpp"

namespace fillnet {
namespace {

using Colour = std::array<uint16_t, 3>;

constexpr uint16_t kFrameGrey = 160;
constexpr Colour kHoleColour{40, 110, 200};

Colour colour_of(const double* pixel, int channels) {
  if (is_hole(*pixel)) return kHoleColour;
  Colour colour;
  for (int i = 0; i < 3; ++i) {
    const double value = pixel[channels < 3 ? 0 : i];
    colour[i] = static_cast<uint16_t>(std::lround(255 * std::clamp(value, 0., 1.)));
  }
  return colour;
}

}  // namespace

void write_sheet(const std::string& path, const std::vector<Tile>& tiles, ImageShape shape,
                 int across) {
  const size_t framed_height = shape.height + 2;
  const size_t framed_width = shape.width + 2;
  const size_t height = (tiles.size() + across - 1) / across * framed_height;
  const size_t width = across * framed_width;
  Picture sheet{{static_cast<int>(height), static_cast<int>(width), 3},
                std::vector<uint16_t>(height * width * 3, kFrameGrey)};
  for (size_t t = 0; t < tiles.size(); ++t) {
    for (size_t i = 0; i < tiles[t].size() / shape.channels; ++i) {
      const size_t y = t / across * framed_height + 1 + i / shape.width;
      const size_t x = t % across * framed_width + 1 + i % shape.width;
      std::ranges::copy(colour_of(&tiles[t][i * shape.channels], shape.channels),
                        &sheet.samples[(y * width + x) * 3]);
    }
  }
  write_png(path, sheet);
}

}  // namespace fillnet
