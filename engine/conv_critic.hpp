// DCGAN's critic, as MisGAN has it for 64 x 64 faces: 5 x 5 convolutions that each halve the maps,
// with instance norm after all but the first and leaky ReLUs, and then one linear output.
// docs/convolution.md derives the gradient of a penalty on its slope.
#pragma once

#include "engine/conv_network.hpp"

namespace fillnet {

class ConvCritic : public ConvNetwork<Critic> {
 public:
  struct Design {
    std::string name;
    ImageShape image;
    int depth = 4;   // how many halvings
    int width = 64;  // see channels_at
    int max_rows = 0;
  };

  ConvCritic(Stream& stream, const Design& design, Random random)
      : ConvNetwork(stream, design.name, layers(design), design.max_rows, random) {}

  // It costs about four forward passes.
  void backward_from_slope(Operand slope_gradient) override;

  static ConvLayers layers(const Design&);
};

}  // namespace fillnet
