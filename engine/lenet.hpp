// A small classifier of images, after LeCun's LeNet-5: two 5 x 5 convolutions, each with max
// pooling, and one fully-connected hidden layer. Its outputs are logits.
#pragma once

#include "engine/conv_network.hpp"

namespace fillnet {

class LeNet : public ConvNetwork<Network> {
 public:
  static constexpr int kFeatures = 128;

  struct Design {
    std::string name;
    ImageShape image;
    int classes = 0;
    int max_rows = 0;
  };

  LeNet(Stream& stream, const Design& design, Random random)
      : ConvNetwork(stream, design.name, layers(design), design.max_rows, random) {}

  // The last hidden layer, as the last forward pass left it.
  Operand features() const { return blocks_[blocks_.size() - 2].output(); }

  static ConvLayers layers(const Design&);
};

}  // namespace fillnet
