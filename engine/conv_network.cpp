#include "engine/conv_network.hpp"

#include <algorithm>

namespace fillnet {

double multiply_adds(const ConvLayers& layers) {
  double sum = 0;
  for (const ConvBlock::Design& layer : layers) sum += layer.convolution.windows.multiply_adds();
  return sum;
}

template <class Interface>
ConvNetwork<Interface>::ConvNetwork(Stream& stream, const std::string& name,
                                    const ConvLayers& layers, int max_rows, Random random)
    : parameters_(stream, name, 1) {
  size_t patches = 0;
  for (const ConvBlock::Design& layer : layers)
    patches = std::max(patches, layer.convolution.windows.patches(max_rows).size());
  if (stream.backend().gpu() != nullptr) scratch_ = {stream, patches * sizeof(float)};

  for (size_t i = 0; i < layers.size(); ++i) {
    blocks_.emplace_back(parameters_, std::to_string(i), layers[i], max_rows,
                         i + 1 == layers.size(), scratch_.as<float>());
  }
  parameters_.allocate(random);
}

template <class Interface>
Matrix<float> ConvNetwork<Interface>::forward(Operand input, const Dropout& dropout) {
  for (uint32_t i = 0; i < blocks_.size(); ++i)
    input = blocks_[i].forward(input, dropout ? Dropout(dropout->fork(i)) : dropout);
  return input.as<float>();
}

template <class Interface>
void ConvNetwork<Interface>::backward(WeightGradients how, Operand input_gradient) {
  for (size_t i = blocks_.size(); i-- > 0;)
    blocks_[i].backward(how, i > 0 ? blocks_[i - 1].output_gradient() : input_gradient);
  finish_backward(parameters_.stream(), how);
}

template class ConvNetwork<Network>;
template class ConvNetwork<Critic>;

}  // namespace fillnet
