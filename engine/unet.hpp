// pix2pix's U-Net, which is MisGAN's imputer for faces. 4 x 4 convolutions halve the maps on the
// way down, and transposed ones double them on the way up, where each also reads the maps of its
// size from the way down. No weight depends on the image's size.
#pragma once

#include <map>

#include "engine/conv_network.hpp"

namespace fillnet {

class UNet : public ConvNetwork<Network> {
 public:
  struct Design {
    std::string name;
    ImageShape input;
    int output_channels = 1;
    int depth = 5;   // how many halvings
    int width = 64;  // see channels_at
    Activation last = Activation::sigmoid();
    int max_rows = 0;

    // Adds a 3 x 3 convolution after each halving, and another after each skip. That doubles the
    // depth, for about twice the work.
    bool refines = false;
    float last_scale = 1;  // of the last layer's first weights
  };

  UNet(Stream&, const Design&, Random);

  Matrix<float> forward(Operand input, const Dropout& = {}) override;
  void backward(WeightGradients, Operand input_gradient = {}) override;

  static ConvLayers layers(const Design&);
  static double multiply_adds(const Design& design) {
    return fillnet::multiply_adds(layers(design));
  }

 private:
  // A block that also reads the output of an earlier one, `source`.
  struct Skip {
    size_t source;
    int channels;  // of each half
    OperandBuffer joined, gradient;
  };

  bool feeds_a_skip(size_t block) const;

  std::map<size_t, Skip> skips_;  // by block
};

}  // namespace fillnet
