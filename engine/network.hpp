// What a model's step needs of a network, whether it is fully connected or convolutional.
//
// Inputs and outputs have a row for each sample. An image is one row, laid out as in Data.
#pragma once

#include "engine/dense.hpp"

namespace fillnet {

class Network {
 public:
  Network() = default;
  Network(const Network&) = delete;  // the layers refer to the parameters
  virtual ~Network() = default;

  // A pass with a random source is one of training: dropout acts, and batch norm uses the batch's
  // statistics. The output is valid until the next pass, and the input must last until `backward`.
  virtual Matrix<float> forward(Operand input, const Dropout& = {}) = 0;

  // Where a loss puts its gradient with respect to the last output, for `backward` to take.
  virtual Operand output_gradient() const = 0;

  // Overwrites the output's gradient. Until the weights change, it can be called again with
  // another. The input's gradient, if wanted, is fp32 or of the input's type.
  // It ends with finish_backward.
  virtual void backward(WeightGradients, Operand input_gradient = {}) = 0;

  virtual Parameters& parameters() = 0;
  virtual const Parameters& parameters() const = 0;
};

// A network with one output, D(x), whose loss may depend on its own slope, g = dD/dx.
class Critic : public Network {
 public:
  // Follows a `backward` that gave g, from an output gradient of ones. Takes dloss/dg, of the
  // input's type, and stores the gradient of that loss for every weight.
  virtual void backward_from_slope(Operand slope_gradient) = 0;
};

}  // namespace fillnet
