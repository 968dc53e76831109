// Batch norm or instance norm, with a gain and a bias for each channel, and then a leaky ReLU.
// kernels/channel_norm.hpp has the formulas.
#pragma once

#include "engine/adam.hpp"
#include "kernels/channel_norm.hpp"

namespace fillnet {

class ChannelNorm {
 public:
  struct Design {
    int channels = 0;
    bool over_batch = true;
    float leak = 1;
  };

  ChannelNorm(Parameters&, const std::string& name, const Design&, int max_rows);

  // Overwrites the input with its normalised values, which must stay until `backward`. Outside
  // training, batch norm uses its running statistics.
  void forward(Operand input, Operand output, bool training);

  // Takes the gradient from before the ReLU, and leaves it as it is.
  void backward(Operand gradient, Operand input_gradient, bool add_to_input_gradient,
                WeightGradients);

  // For a gradient penalty on instance norm, after a `backward` with this gradient. Passes a
  // tangent forward to `output`, short of the ReLU. For the sum of gradient * output, it stores the
  // weights' gradients and writes the input's.
  void pass_tangent(Operand tangent, Operand gradient, Operand output, Operand input_gradient);

 private:
  // Two results of PixelSums, with a row for each image or for each group.
  struct Sums {
    Matrix<float> sums, products;
  };

  // Where they are kept. A batch's totals have rows of their own.
  struct Room {
    Room(Stream&, int max_rows, int channels);
    Sums of_images(int rows) const { return {sums.with_rows(rows), products.with_rows(rows)}; }

    Buffer<float> sums, products, total_sums, total_products;
  };

  Sums sum(Operand a, Operand b, const Room&) const;
  GroupSums group_sums(Sums) const;
  float group_size() const;

  Parameters& parameters_;
  Design design_;
  Parameters::Id gain_, bias_, running_means_ = 0, running_variances_ = 0;
  Room moments_, gradient_sums_, tangent_sums_, mixed_sums_;
  Operand normalised_;
  Matrix<float> variances_;  // that the last forward pass used
  bool fixed_statistics_ = false;
};

}  // namespace fillnet
