// An encoder and a decoder with a Gaussian code between them (Kingma and Welling, 2013).
#pragma once

#include "engine/mlp.hpp"
#include "engine/trainer.hpp"

namespace fillnet {

class VariationalMlp {
 public:
  struct Design {
    std::string name;
    std::vector<int> widths;  // an odd number of them: the middle one is the code's
    float decoder_dropout = 0;
    Activation last = Activation::none();
    int max_rows = 0;
  };

  VariationalMlp(Stream&, const Design&, Random);

  // With no noise, the code is its mean.
  Matrix<float> forward(Operand input, std::optional<Random> noise);

  // The pass of a step. A row's KL divergence joins the loss like the error of one more output,
  // times the weight: 1 goes with cross-entropy, and 2 s^2 with squared errors of spread s.
  Matrix<float> forward(const Step&, Operand input, float kl_weight);
  Operand output_gradient() const { return decoder_.output_gradient(); }
  void backward(const Step&);

  // In the order of the step's optimisers.
  std::vector<Parameters*> parameters() { return {&encoder_.parameters(), &decoder_.parameters()}; }
  void save(Tensors&) const;

  static std::vector<int> widths_in(const Tensors&, const std::string& name);

 private:
  Operand encode(Operand input, std::optional<Random> noise, float* row_losses);

  Stream& stream_;
  int outputs_;
  Mlp encoder_, decoder_;
  Buffer<float> noise_;
  OperandBuffer code_, code_gradient_;
  Matrix<float> moments_;  // of the last pass
  float kl_scale_ = 0;
};

}  // namespace fillnet
