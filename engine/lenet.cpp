#include "engine/lenet.hpp"

#include <algorithm>

namespace fillnet {
namespace {

ConvBlock::Design pooled_convolution(ImageShape input, int channels, int padding) {
  constexpr int kSide = 5;
  const int lost = kSide - 1 - 2 * padding;
  const ImageShape output{input.height - lost, input.width - lost, channels};
  return {.convolution = {{input, output, kSide, kSide, 1, padding}},
          .activation = Activation::relu(),
          .pools = true};
}

}  // namespace

ConvLayers LeNet::layers(const Design& design) {
  const ConvBlock::Design first = pooled_convolution(design.image, 16, 2);
  const ImageShape halved = first.output();
  const bool can_shrink = std::min(halved.height, halved.width) >= 12;
  const ConvBlock::Design second = pooled_convolution(halved, 32, can_shrink ? 0 : 2);
  const ConvBlock::Design hidden{.convolution = {whole_image(second.output(), kFeatures)},
                                 .activation = Activation::relu(0.125f)};
  return {first, second, hidden, {.convolution = {whole_image(hidden.output(), design.classes)}}};
}

}  // namespace fillnet
