#include "engine/unet.hpp"

#include "kernels/skip.hpp"

namespace fillnet {

ConvLayers UNet::layers(const Design& design) {
  using Norm = ConvBlock::Norm;
  if (design.depth < 1) throw std::logic_error("a U-Net needs a depth of 1 or more");
  ConvLayers layers(size_t{2} * design.depth);
  ImageSize size = design.input;
  for (int level = 0; level < design.depth; ++level) {
    const bool top = level == 0;
    const bool lowest = level + 1 == design.depth;
    const Windows down = halving(size, channels_at(level, design.width), 4);
    layers[level] = {.convolution = {.windows = down, .has_bias = false},
                     .norm = top || lowest ? Norm::none : Norm::batch,
                     .activation = lowest ? Activation::relu() : Activation::leaky(0.2f)};

    Windows up = down;
    if (top) up.fine.channels = design.output_channels;
    if (!lowest) up.coarse.channels *= 2;
    layers[layers.size() - 1 - level] = {.convolution = {.windows = up, .transposed = true},
                                         .norm = top ? Norm::none : Norm::batch,
                                         .activation = top ? design.last : Activation::relu()};
    size = down.coarse;
  }
  return layers;
}

UNet::UNet(Stream& stream, const Design& design, Random random)
    : ConvNetwork(stream, design.name, layers(design), design.max_rows, random) {
  const ConvLayers all = layers(design);
  for (int level = 0; level + 1 < design.depth; ++level) {
    const ImageSize size = all[level].output();
    const Shape shape{1, design.max_rows, 2 * size.values()};
    skips_.push_back({size.channels, {stream, shape}, {stream, shape}});
  }
}

Matrix<float> UNet::forward(Operand input, const Dropout& dropout) {
  Operand maps = input;
  for (size_t level = 0; level <= skips_.size(); ++level) maps = down(level).forward(maps, dropout);
  maps = up(skips_.size()).forward(maps, dropout);
  for (size_t level = skips_.size(); level-- > 0;) {
    const int channels = skips_[level].channels;
    const Operand joined = skips_[level].joined.with_rows(input.rows);
    parameters_.stream().run(JoinSkip{by_pixel(down(level).output(), channels),
                                      by_pixel(maps, channels), by_pixel(joined, 2 * channels)});
    maps = up(level).forward(joined, dropout);
  }
  return maps.as<float>();
}

// A map on the way down gets its gradient from the skip first, and then adds the next level's.
void UNet::backward(WeightGradients how, Operand input_gradient) {
  const size_t lowest = skips_.size();
  for (size_t level = 0; level < lowest; ++level) {
    const int channels = skips_[level].channels;
    const Operand gradient = skips_[level].gradient.with_rows(output_gradient().rows);
    up(level).backward(how, gradient);
    parameters_.stream().run(
        JoinSkipBackward{.down = by_pixel(down(level).output(), channels),
                         .joined_gradient = by_pixel(gradient, 2 * channels),
                         .down_gradient = by_pixel(down(level).output_gradient(), channels),
                         .up_gradient = by_pixel(up(level + 1).output_gradient(), channels)});
  }
  up(lowest).backward(how, down(lowest).output_gradient());
  for (size_t level = lowest; level > 0; --level)
    down(level).backward(how, down(level - 1).output_gradient(), true);
  down(0).backward(how, input_gradient);
  finish_backward(parameters_.stream(), how);
}

}  // namespace fillnet
