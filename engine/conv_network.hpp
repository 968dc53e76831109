// What the convolutional networks share: a list of blocks, passed through in order.
#pragma once

#include <deque>

#include "engine/conv_block.hpp"
#include "engine/network.hpp"

namespace fillnet {

using ConvLayers = std::vector<ConvBlock::Design>;

// Of a forward pass, for one row. A backward pass takes as many for the input's gradient, and as
// many again for the weights'.
double multiply_adds(const ConvLayers&);

// The channels of the maps that are `level` + 1 halvings from the image. They start at `width`,
// rounded up to suit the kernels, and double three times at most.
constexpr int channels_at(int level, int width) {
  return round_up(width, kChannelMultiple) << (level < 3 ? level : 3);
}

// Square windows, two pixels apart. An odd side rounds up, so any size can be halved any number of
// times.
constexpr Windows halving(ImageShape fine, int channels, int side) {
  return {fine, fine.halved().with_channels(channels), side, side, 2, (side - 1) / 2};
}

// One window over the whole image, which makes a fully-connected layer.
constexpr Windows whole_image(ImageShape fine, int outputs) {
  return {fine, {1, 1, outputs}, fine.height, fine.width};
}

// `Interface` is Network or Critic.
template <class Interface>
class ConvNetwork : public Interface {
 public:
  Matrix<float> forward(Operand input, const Dropout& = {}) override;
  Operand output_gradient() const override { return blocks_.back().output_gradient(); }
  void backward(WeightGradients, Operand input_gradient = {}) override;
  Parameters& parameters() override { return parameters_; }
  const Parameters& parameters() const override { return parameters_; }

 protected:
  ConvNetwork(Stream&, const std::string& name, const ConvLayers&, int max_rows, Random);

  Parameters parameters_;
  Allocation scratch_;
  std::deque<ConvBlock> blocks_;
};

}  // namespace fillnet
