// pix2pix's U-Net, which is MisGAN's imputer for faces. 4 x 4 convolutions halve the maps on the
// way down, and transposed ones double them on the way up, where each also reads the maps of its
// size from the way down. No weight depends on the image's size.
#pragma once

#include "engine/conv_network.hpp"

namespace fillnet {

class UNet : public ConvNetwork<Network> {
 public:
  struct Design {
    std::string name;
    ImageSize input;
    int output_channels = 1;
    int depth = 5;   // how many halvings
    int width = 64;  // see channels_at
    Activation last = Activation::sigmoid();
    int max_rows = 0;
  };

  UNet(Stream&, const Design&, Random);

  Matrix<float> forward(Operand input, const Dropout& = {}) override;
  void backward(WeightGradients, Operand input_gradient = {}) override;

  static ConvLayers layers(const Design&);
  static double multiply_adds(const Design& design) {
    return fillnet::multiply_adds(layers(design));
  }

 private:
  // The input of a level's way up, for each level but the lowest.
  struct Skip {
    int channels;  // of each half
    OperandBuffer joined, gradient;
  };

  ConvBlock& down(size_t level) { return blocks_[level]; }
  ConvBlock& up(size_t level) { return blocks_[blocks_.size() - 1 - level]; }

  std::vector<Skip> skips_;
};

}  // namespace fillnet
