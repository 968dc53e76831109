#include "engine/conv_critic.hpp"

#include "kernels/fill.hpp"

namespace fillnet {

ConvLayers ConvCritic::layers(const Design& design) {
  constexpr int kLeastPixels = 4;  // normalising fewer would leave next to nothing of them
  ConvLayers layers;
  ImageShape size = design.image;
  for (int level = 0; level < design.depth; ++level) {
    const Windows windows = halving(size, channels_at(level, design.width), 5);
    size = windows.coarse;
    const bool normalises = level > 0 && size.pixels() >= kLeastPixels;
    layers.push_back({.convolution = {windows},
                      .norm = normalises ? ConvBlock::Norm::instance : ConvBlock::Norm::none,
                      .activation = Activation::leaky(0.2f),
                      .takes_tangents = true});
  }
  layers.push_back({.convolution = {whole_image(size, 1)}});
  return layers;
}

// With v = dloss/dg held fixed, the loss changes with the weights as v . g does, and that is the
// tangent of D along v. So v goes forward as a tangent, and meets in each layer the gradient that
// `backward` left there. The norms' tangents also depend on their inputs. Those terms go back down
// as an ordinary gradient, to which D itself adds nothing.
void ConvCritic::backward_from_slope(Operand slope_gradient) {
  Operand tangent = slope_gradient;
  for (ConvBlock& block : blocks_) tangent = block.pass_tangent(tangent);

  parameters_.stream().run(FillRandom{Distribution::constant(0), {}, output_gradient()});
  for (size_t i = blocks_.size(); i-- > 0;)
    blocks_[i].backward_after_tangent(i > 0 ? blocks_[i - 1].output_gradient() : Operand{});
}

}  // namespace fillnet
