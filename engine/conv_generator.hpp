// DCGAN's generator, as MisGAN has it for 64 x 64 faces: a fully-connected layer from the latent to
// the smallest maps, and then 5 x 5 transposed convolutions that each double their size. Every
// hidden layer has batch norm and a ReLU.
#pragma once

#include "engine/conv_network.hpp"

namespace fillnet {

class ConvGenerator : public ConvNetwork<Network> {
 public:
  struct Design {
    std::string name;
    int latent = 128;
    ImageShape image;
    int depth = 4;   // how many doublings
    int width = 64;  // see channels_at
    Activation last = Activation::sigmoid();
    int max_rows = 0;
  };

  ConvGenerator(Stream& stream, const Design& design, Random random)
      : ConvNetwork(stream, design.name, layers(design), design.max_rows, random) {}

  static ConvLayers layers(const Design&);
};

}  // namespace fillnet
