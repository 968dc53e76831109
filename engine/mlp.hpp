// A stack of fully-connected layers, with the buffers that a pass through it needs.
#pragma once

#include <vector>

#include "engine/dense.hpp"

namespace fillnet {

class Mlp {
 public:
  struct Design {
    std::string name;
    std::vector<int> widths;  // from the input to the output
    Activation hidden = Activation::relu();
    Activation last = Activation::none();
    int members = 1;
    int max_rows = 0;  // of a batch
  };

  Mlp(Stream&, const Design&, Random);
  Mlp(const Mlp&) = delete;  // the layers refer to the parameters

  // Passes a batch through every layer. The output stays valid until the next pass.
  Matrix<float> forward(Operand input, const Dropout& = {});

  // The output of the first `layers` layers: an autoencoder's code.
  Operand forward_to(size_t layers, Operand input, const Dropout& = {});

  // Where a loss puts its gradient with respect to the last output, for `backward` to take.
  Operand output_gradient() const { return gradients_.back().with_rows(rows_); }

  void backward(WeightGradients, Operand input_gradient = {});

  Parameters& parameters() { return parameters_; }
  const Parameters& parameters() const { return parameters_; }

  // The widths of the network that was saved under this name.
  static std::vector<int> widths_in(const Tensors&, const std::string& name);
  static double weight_count(const std::vector<int>& widths);

 private:
  Parameters parameters_;
  std::vector<Dense> layers_;
  std::vector<OperandBuffer> outputs_, gradients_;  // one of each for a layer
  int rows_ = 0;                                    // of the last batch
};

}  // namespace fillnet
