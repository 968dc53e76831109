#include "engine/unet.hpp"

#include <algorithm>

#include "kernels/skip.hpp"

namespace fillnet {
namespace {

using Norm = ConvBlock::Norm;

ConvBlock::Design refinement(ImageShape input, int channels) {
  return {.convolution = {{input, input.with_channels(channels), 3, 3, 1, 1}},
          .norm = Norm::batch,
          .activation = Activation::relu()};
}

}  // namespace

// The way up mirrors the way down, block for block.
ConvLayers UNet::layers(const Design& design) {
  if (design.depth < 1) throw std::logic_error("a U-Net needs a depth of 1 or more");
  ConvLayers down, up;  // both from the top
  ImageShape size = design.input;
  for (int level = 0; level < design.depth; ++level) {
    const bool top = level == 0;
    const bool lowest = level + 1 == design.depth;
    Windows windows = halving(size, channels_at(level, design.width), 4);
    down.push_back({.convolution = {.windows = windows, .has_bias = design.refines},
                    .norm = top || lowest ? Norm::none : Norm::batch,
                    .activation = lowest ? Activation::relu() : Activation::leaky(0.2f)});

    size = windows.coarse;
    const ImageShape joined = size.with_channels(lowest ? size.channels : 2 * size.channels);
    if (top) windows.fine.channels = design.output_channels;
    if (!design.refines) windows.coarse = joined;
    up.push_back({.convolution = {.windows = windows,
                                  .transposed = true,
                                  .initial_scale = top ? design.last_scale : 1},
                  .norm = top ? Norm::none : Norm::batch,
                  .activation = top ? design.last : Activation::relu()});
    if (!design.refines) continue;
    down.push_back(refinement(size, size.channels));
    up.push_back(refinement(joined, size.channels));
  }
  down.insert(down.end(), up.rbegin(), up.rend());
  return down;
}

UNet::UNet(Stream& stream, const Design& design, Random random)
    : ConvNetwork(stream, design.name, layers(design), design.max_rows, random) {
  const ConvLayers all = layers(design);
  const size_t per_level = design.refines ? 2 : 1;
  for (size_t source = per_level - 1; source + 1 < all.size() / 2; source += per_level) {
    const ImageShape size = all[source].output();
    const Shape shape{1, design.max_rows, 2 * size.values()};
    skips_[all.size() - 1 - source] = {source, size.channels, {stream, shape}, {stream, shape}};
  }
}

bool UNet::feeds_a_skip(size_t block) const { return skips_.contains(blocks_.size() - 1 - block); }

Matrix<float> UNet::forward(Operand input, const Dropout& dropout) {
  Operand maps = input;
  for (size_t i = 0; i < blocks_.size(); ++i) {
    if (skips_.contains(i)) {
      const Skip& skip = skips_.at(i);
      const Operand joined = skip.joined.with_rows(input.rows);
      parameters_.stream().run(JoinSkip{by_pixel(blocks_[skip.source].output(), skip.channels),
                                        by_pixel(maps, skip.channels),
                                        by_pixel(joined, 2 * skip.channels)});
      maps = joined;
    }
    maps = blocks_[i].forward(maps, dropout);
  }
  return maps.as<float>();
}

// A map on the way down gets its gradient from its skip first, and then adds the next block's.
void UNet::backward(WeightGradients how, Operand input_gradient) {
  for (size_t i = blocks_.size() - 1; i > 0; --i) {
    const Operand before = blocks_[i - 1].output_gradient();
    if (!skips_.contains(i)) {
      blocks_[i].backward(how, before, feeds_a_skip(i - 1));
      continue;
    }
    const Skip& skip = skips_.at(i);
    const ConvBlock& source = blocks_[skip.source];
    const Operand joined = skip.gradient.with_rows(before.rows);
    blocks_[i].backward(how, joined);
    parameters_.stream().run(
        JoinSkipBackward{.down = by_pixel(source.output(), skip.channels),
                         .joined_gradient = by_pixel(joined, 2 * skip.channels),
                         .down_gradient = by_pixel(source.output_gradient(), skip.channels),
                         .up_gradient = by_pixel(before, skip.channels)});
  }
  blocks_[0].backward(how, input_gradient);
  finish_backward(parameters_.stream(), how);
}

}  // namespace fillnet
