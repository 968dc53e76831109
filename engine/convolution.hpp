// A convolution, from a fine image to a coarse one, or its transpose, from coarse to fine.
#pragma once

#include <optional>

#include "engine/adam.hpp"
#include "kernels/convolution.hpp"

namespace fillnet {

class Convolution {
 public:
  struct Design {
    Windows windows;
    bool transposed = false;
    bool has_bias = true;
    float initial_scale = 1;  // weights start within this / sqrt(inputs of a unit) of zero

    ImageShape input() const { return transposed ? windows.coarse : windows.fine; }
    ImageShape output() const { return transposed ? windows.fine : windows.coarse; }
  };

  // `scratch` is the kernels', and all the layers of a network can share it.
  Convolution(Parameters&, const std::string& name, const Design&, int max_rows, float* scratch);

  // The layer keeps a view of the input, which must stay as it is until `backward`.
  void forward(Operand input, Operand output);

  // Writes the input's gradient, or adds to it, unless it is empty.
  void backward(Operand gradient, Operand input_gradient, bool add_to_input_gradient,
                WeightGradients);

  // For a gradient penalty. Passes a tangent forward, unless `output` is empty, and stores the
  // weights' gradient of the sum of gradient * output.
  void pass_tangent(Operand tangent, Operand gradient, Operand output);

 private:
  void convolve(Operand input, Operand output, bool biased);
  void weight_gradients(Operand input, Operand gradient, bool add);

  Parameters& parameters_;
  Design design_;
  float* scratch_;
  Parameters::Id weights_;
  std::optional<Parameters::Id> bias_;
  Buffer<float> sums_, unused_;  // of the gradient, for the bias
  Operand input_;
};

}  // namespace fillnet
