// One layer of a convolutional network, with the buffers that a pass through it needs:
//
//   convolution, then perhaps a norm, then the activation, then perhaps max pooling
#pragma once

#include "engine/channel_norm.hpp"
#include "engine/convolution.hpp"
#include "engine/dense.hpp"

namespace fillnet {

class ConvBlock {
 public:
  // `features` is batch norm with each value of the image as a channel of its own.
  enum class Norm { none, batch, features, instance };

  struct Design {
    Convolution::Design convolution;  // a norm takes the place of its bias
    Norm norm = Norm::none;
    Activation activation;  // after a norm, a ReLU with no dropout
    bool pools = false;
    bool takes_tangents = false;

    ImageShape output() const {
      const ImageShape size = convolution.output();
      return pools ? size.halved() : size;
    }
  };

  // A network's last layer has an fp32 output, and no norm or pooling.
  ConvBlock(Parameters&, const std::string& name, const Design&, int max_rows, bool last,
            float* scratch);

  Operand forward(Operand input, const Dropout&);

  Operand output() const { return (design_.pools ? pooled_ : activated_).with_rows(rows_); }
  Operand output_gradient() const {
    return (design_.pools ? pooled_gradient_ : gradient_).with_rows(rows_);
  }

  void backward(WeightGradients, Operand input_gradient, bool add_to_input_gradient = false);

  // The two passes of a gradient penalty (see ConvCritic), which follow a `backward`. The first
  // stores gradients and returns the output's tangent. The second adds to them.
  Operand pass_tangent(Operand tangent);
  void backward_after_tangent(Operand input_gradient);

 private:
  // Returns the gradient of the convolution's output.
  Operand backward_to_convolution(WeightGradients, bool add);

  Stream& stream_;
  Design design_;
  Convolution convolution_;
  std::optional<ChannelNorm> norm_;
  OperandBuffer activated_, gradient_, tangent_;
  OperandBuffer convolved_, convolved_gradient_, convolved_tangent_;  // with a norm
  OperandBuffer pooled_, pooled_gradient_;
  Activation applied_;  // by the last forward pass
  int rows_ = 0;
};

}  // namespace fillnet
