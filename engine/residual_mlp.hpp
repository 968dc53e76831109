// A multi-layer perceptron of residual blocks, each normalised on the way in:
//
//   h = first(x)
//   h += down(dropout(relu(up(norm(h)))))      for each block
//   output = last(norm(h))
//
// h and its gradient stay in fp32, since many small terms are added to them.
#pragma once

#include <vector>

#include "engine/dense.hpp"

namespace fillnet {

class ResidualMlp {
 public:
  struct Design {
    int inputs = 0;
    int width = 0;        // of h
    int block_width = 0;  // inside a block
    int blocks = 0;
    int outputs = 0;
    float dropout = 0;
    int members = 1;
    int rows = 0;  // of every batch
  };

  ResidualMlp(Stream&, const std::string& name, const Design&, Random);
  ResidualMlp(const ResidualMlp&) = delete;  // the layers refer to the parameters

  Matrix<float> forward(Operand input, const Dropout& = {});
  Operand output_gradient() const { return output_gradient_; }
  void backward(WeightGradients);

  Parameters& parameters() { return parameters_; }

  // The sizes of the network that was saved under this name, with no dropout and no rows.
  static Design design_in(const Tensors&, const std::string& name);
  static double weight_count(const Design&);

 private:
  // A layer norm, with what it keeps for the backward pass.
  struct Norm {
    Norm(Stream&, Shape);

    OperandBuffer output;
    Buffer<float> inverse_spreads;
    OperandBuffer input_gradient;  // h's gradient from here on, for the layer that wrote h
  };

  struct Block {
    Norm norm;
    Dense up, down;
    OperandBuffer inner, inner_gradient;
  };

  Operand normalise(const Norm&);
  Operand normalise_backward(const Norm&, bool add);

  Stream& stream_;
  Parameters parameters_;
  Dense first_, last_;
  std::vector<Block> blocks_;
  Buffer<float> h_, h_gradient_, output_;
  Norm last_norm_;
  OperandBuffer norm_gradient_, output_gradient_;
};

}  // namespace fillnet
