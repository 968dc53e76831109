// PNG images, through libpng. Samples are kept as stored, with no gamma correction.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "missingness/data.hpp"

namespace fillnet {

struct Picture {
  ImageShape shape;  // channels: 1 grey, 2 grey and alpha, 3 colour, 4 colour and alpha
  std::vector<uint16_t> samples;  // line by line, with a pixel's channels side by side
  int bits = 8;                   // or 16

  // The chunks that say how to show it (colour profile, resolution, orientation): name, then data.
  std::vector<std::string> chunks;

  bool has_alpha() const { return shape.channels % 2 == 0; }
  int colours() const { return shape.channels - (has_alpha() ? 1 : 0); }
  int white() const { return (1 << bits) - 1; }
};

bool is_png(std::string_view bytes);

// Palettes become colour, and a transparent colour becomes alpha. The first reads no samples.
Picture decode_png_header(std::string_view bytes);
Picture decode_png(std::string_view bytes);

std::string encode_png(const Picture&);
void write_png(const std::string& path, const Picture&);

}  // namespace fillnet
