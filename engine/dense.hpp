// A fully-connected layer and its activation.
//
//   forward    Z = X W + b            Y = activation(Z)
//   backward   dZ = dY * slope(Y)     dX = dZ W'     dW = X' dZ     db = column sums of dZ
#pragma once

#include <optional>

#include "engine/adam.hpp"
#include "kernels/activation.hpp"

namespace fillnet {

// The random source for dropout. A forward pass without one drops nothing.
using Dropout = std::optional<Random>;

class Dense {
 public:
  struct Design {
    int inputs = 0;
    int outputs = 0;
    Activation activation;
    bool adds_to_output = false;  // Y += X W + b, the end of a residual block
    float initial_scale = 1;      // weights and biases start within this / sqrt(inputs) of zero
  };

  Dense(Parameters&, const std::string& name, const Design&);

  // The layer keeps views of both matrices, which must stay as they are until `backward`.
  void forward(Operand input, Operand output, const Dropout& = {});

  // Takes dY, and overwrites it with dZ. Writes dX unless `input_gradient` is empty.
  // After `apply`, the device may still be reading X and dZ until Backend::join.
  void backward(Operand gradient, Operand input_gradient, WeightGradients);

  // For a penalty on the slope (see Critic). `backward` computed dX = dZ W', which is linear in W
  // and in dZ, so given T = dpenalty/d(dX):
  //
  //   dpenalty/dW = T' dZ     dpenalty/db = 0     dpenalty/d(dY) = (T W) * slope(Y)
  //
  // The first two are stored, and the last overwrites dZ. The activation must be piecewise linear.
  void backward_from_slope(Operand tangent, Operand gradient);

 private:
  Parameters& parameters_;
  Design design_;
  Parameters::Id weights_, bias_;
  Operand input_, output_;
  Activation applied_;  // by the last forward pass
};

}  // namespace fillnet
