#include "engine/conv_generator.hpp"

#include <algorithm>

namespace fillnet {

ConvLayers ConvGenerator::layers(const Design& design) {
  using Norm = ConvBlock::Norm;
  if (design.depth < 1) throw std::logic_error("a generator needs a depth of 1 or more");
  ConvLayers layers;  // from the image back to the latent
  ImageShape size = design.image;
  for (int level = 0; level < design.depth; ++level) {
    const Windows windows = halving(size, channels_at(level, design.width), 5);
    layers.push_back({.convolution = {.windows = windows, .transposed = true},
                      .norm = level == 0 ? Norm::none : Norm::batch,
                      .activation = level == 0 ? design.last : Activation::relu()});
    size = windows.coarse;
  }
  layers.push_back(
      {.convolution = {.windows = whole_image(size, design.latent), .transposed = true},
       .norm = Norm::features,
       .activation = Activation::relu()});
  std::ranges::reverse(layers);
  return layers;
}

}  // namespace fillnet
