// The layers between a row's features and its head: a residual MLP or, for images, a U-Net.
#pragma once

#include "engine/residual_mlp.hpp"
#include "engine/unet.hpp"
#include "models/mixture/layout.hpp"

namespace fillnet::mixture {

class Trunk {
 public:
  // A U-Net has one member. Its `blocks` are its halvings, and its `width` its fewest channels.
  struct Design : ResidualMlp::Design {
    std::optional<ImageShape> unet_for;
  };

  Trunk(Stream&, const std::string& name, const Design&, Random);

  // The MLP reads features. The U-Net reads the shown cells, and corrects their smooth fill.
  bool reads_features() const { return mlp_.has_value(); }
  Matrix<float> from_features(Operand features, const Dropout& dropout) {
    return mlp_->forward(features, dropout);
  }
  Matrix<float> from_cells(Matrix<const float> shown, const Dropout&);

  Operand output_gradient() const { return mlp_ ? mlp_->output_gradient() : Operand(gradient_); }
  void backward(WeightGradients);

  Parameters& parameters() { return mlp_ ? mlp_->parameters() : unet_->parameters(); }

  // The sizes of the network that was saved under this name, with no dropout and no rows.
  static Design design_in(const Layout&, const Tensors&, const std::string& name);

  // Of one member's forward pass, for one row.
  static double multiply_adds(const Design&);

 private:
  Stream& stream_;
  std::optional<ResidualMlp> mlp_;

  std::optional<UNet> unet_;
  ImageShape image_;
  Buffer<float> pyramids_, smooth_logits_, outputs_;
  OperandBuffer features_, gradient_;
};

}  // namespace fillnet::mixture
