// A stack of fully-connected layers, with the buffers that a pass through it needs.
#pragma once

#include <vector>

#include "engine/network.hpp"

namespace fillnet {

class Mlp final : public Critic {
 public:
  struct Design {
    std::string name;
    std::vector<int> widths;  // from the input to the output
    Activation hidden = Activation::relu();
    Activation last = Activation::none();
    int members = 1;
    int max_rows = 0;         // of a batch
    float initial_scale = 1;  // as in Dense::Design
  };

  Mlp(Stream&, const Design&, Random);

  Matrix<float> forward(Operand input, const Dropout& = {}) override;

  // The output of the first `layers` layers: an autoencoder's code.
  Operand forward_to(size_t layers, Operand input, const Dropout& = {});

  Operand output_gradient() const override { return gradients_.back().with_rows(rows_); }
  void backward(WeightGradients, Operand input_gradient = {}) override;
  void backward_from_slope(Operand slope_gradient) override;

  Parameters& parameters() override { return parameters_; }
  const Parameters& parameters() const override { return parameters_; }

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
