// A critic with its loss. It learns to tell real rows from fake ones, and tells a generator how to
// make the fakes look real.
#pragma once

#include "models/gan/workshop.hpp"

namespace fillnet::gan {

class Adversary {
 public:
  // `most_rows` counts the real and the fake ones together.
  Adversary(const Workshop&, const std::string& name, int most_rows);

  // Where the caller puts the rows to be judged. There are as many fakes for each real row.
  struct Exhibits {
    Matrix<float> real, fake;
  };
  Exhibits exhibits(int real_rows, int fake_rows);

  // One update of the critic. Its loss, less the penalty, is added to `row_losses` if given.
  void learn(Adam&, Random, float* row_losses = nullptr);

  // The gradient, with respect to the fakes, of the generator's mean loss times these weights.
  Matrix<float> advise(float weight, Matrix<const float> row_weights = {});

  Parameters& parameters() { return critic_->parameters(); }

 private:
  void store_penalty_gradients(Random);
  Matrix<float> judge(Matrix<float> rows);

  Stream& stream_;
  const Recipe& recipe_;
  std::unique_ptr<Critic> critic_;
  Buffer<float> rows_, mixing_weights_, input_gradient_;
  OperandBuffer input_, slope_gradient_;
  Exhibits exhibits_;
};

}  // namespace fillnet::gan
