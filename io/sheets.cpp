#include "io/sheets.hpp"

#include <array>

#include "io/png.hpp"
#include "io/text.hpp"

namespace fillnet {
namespace {

constexpr size_t kMostImages = 24;
constexpr size_t kSheetValues = 1'500'000;  // keeps the page to a few megabytes

using Colour = std::array<double, 3>;
constexpr Colour kHoleColour{230, 110, 30};

std::string base64(std::string_view bytes) {
  constexpr std::string_view kDigits =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string text;
  for (size_t at = 0; at < bytes.size(); at += 3) {
    const size_t count = std::min<size_t>(3, bytes.size() - at);
    uint32_t bits = 0;
    for (size_t k = 0; k < count; ++k) bits |= static_cast<uint8_t>(bytes[at + k]) << (16 - 8 * k);
    for (size_t k = 0; k < 4; ++k) text += k <= count ? kDigits[(bits >> (18 - 6 * k)) % 64] : '=';
  }
  return text;
}

// colour_at(cell) gives the colour of the pixel whose first channel is that cell of a row.
template <class ColourAt>
std::string image_tag(const ImageShape& shape, std::string_view description, ColourAt colour_at) {
  Picture picture{{shape.height, shape.width, 3}};
  for (int pixel = 0; pixel < shape.pixels(); ++pixel) {
    for (const double sample : colour_at(pixel * shape.channels)) {
      picture.samples.push_back(std::lround(std::clamp(sample, 0.0, 255.0)));
    }
  }
  return fmt::format(R"(<img alt="{}" style="width:{}px" src="data:image/png;base64,{}">)",
                     description, std::clamp(3 * shape.width, 72, 300),
                     base64(encode_png(picture)));
}

std::string image_of(const Frame& frame, int row, std::string_view description) {
  const ImageShape& shape = frame.data.schema.image.value();
  const Column& pixels = frame.columns[0];
  const double scale = pixels.high > pixels.low ? 255 / (pixels.high - pixels.low) : 1;
  return image_tag(shape, description, [&](int cell) {
    Colour colour;
    for (int c = 0; c < 3; ++c) {
      const double value = frame.data[row][cell + (shape.channels >= 3 ? c : 0)];
      if (is_hole(value)) return kHoleColour;
      colour[c] = (value - pixels.low) * scale;
    }
    return colour;
  });
}

}  // namespace

std::string before_and_after(const Frame& given, const Frame& filled) {
  std::vector<int> rows;
  for (int i = 0; i < given.rows(); ++i) {
    if (std::ranges::any_of(given.data[i], is_hole)) rows.push_back(i);
  }
  const size_t shown = std::min({rows.size(), kMostImages, kSheetValues / given.width()});
  std::string html;
  for (size_t k = 0; k < shown; ++k) {
    const int row = rows[k * rows.size() / shown];
    html += fmt::format("<figure>{}{}<figcaption>image {}</figcaption></figure>",
                        image_of(given, row, "with holes"), image_of(filled, row, "filled"),
                        with_commas(row + 1));
  }
  return html;
}

std::string hole_map(const Frame& frame) {
  std::vector<double> holes(frame.width());
  for (int i = 0; i < frame.rows(); ++i) {
    for (int j = 0; j < frame.width(); ++j) holes[j] += frame.has_hole(i, j) ? 1 : 0;
  }
  const double most = std::max(std::ranges::max(holes), 1.0);
  return image_tag(frame.data.schema.image.value(), "where the holes are", [&](int cell) {
    Colour colour;
    for (int c = 0; c < 3; ++c) colour[c] = std::lerp(240.0, kHoleColour[c], holes[cell] / most);
    return colour;
  });
}

}  // namespace fillnet
