// Small networks and data for the engine's tests.
#pragma once

#include "engine/mlp.hpp"
#include "engine/trainer.hpp"
#include "kernels/fill.hpp"
#include "kernels/loss.hpp"
#include "tests/devices.hpp"

namespace fillnet::testing {

inline Buffer<float> normal_matrix(Stream& stream, Shape shape, uint64_t seed) {
  Buffer<float> matrix(stream, shape);
  stream.run(FillRandom{Distribution::normal(0, 1), {seed}, matrix});
  return matrix;
}

inline OperandBuffer as_operand(Stream& stream, Matrix<float> matrix) {
  OperandBuffer operand(stream, matrix);
  stream.run(Convert{matrix, operand});
  return operand;
}

// The slope of loss() in each element of the matrix.
inline std::vector<float> finite_differences(Stream& stream, Matrix<float> matrix, float step,
                                             const std::function<double()>& loss) {
  std::vector<float> values = download(stream, matrix);
  std::vector<float> slopes;
  for (float& value : values) {
    const auto loss_at = [&](float moved) {
      value = moved;
      upload(stream, values, matrix);
      return loss();
    };
    const float centre = value;
    slopes.push_back(
        static_cast<float>((loss_at(centre + step) - loss_at(centre - step)) / (2 * step)));
    value = centre;
  }
  upload(stream, values, matrix);
  return slopes;
}

inline Tensors weights_of(const Mlp& network) {
  Tensors tensors;
  network.parameters().save(tensors);
  return tensors;
}

// One member's part of all the tensors, in the order of their names.
inline std::vector<float> flattened(const Tensors& tensors, int member = 0) {
  std::vector<float> all;
  for (const auto& [name, tensor] : tensors) {
    const int64_t size = tensor.shape[1] * tensor.shape[2];
    const auto first = floats(tensors, name, tensor.shape).begin() + member * size;
    all.insert(all.end(), first, first + size);
  }
  return all;
}

// A network that learns to copy its input, in a stage of training.
class Copier {
 public:
  static constexpr int kRows = 50;
  static constexpr int kCols = 3;
  static constexpr int kBatch = 16;

  explicit Copier(Stream& stream, int members = 1, const char* name = "copier")
      : network(stream,
                {.name = name,
                 .widths = {kCols, 20, kCols},
                 .hidden = Activation::relu(0.1f),
                 .members = members,
                 .max_rows = kBatch},
                {1}),
        data(normal_matrix(stream, {1, kRows, kCols}, 2)),
        stream_(stream),
        name_(name),
        batch_(stream, {members, kBatch, kCols}),
        input_(stream, batch_) {}

  void step(const Step& step) { this->step(step, data); }

  void step(const Step& step, Matrix<const float> targets) {
    step.batches.gather(data, batch_);
    stream_.run(Convert{batch_, input_});
    step.batches.gather(targets, batch_);
    const Matrix<float> output = network.forward(input_, step.dropout());
    stream_.run(Mse{output, batch_, 1, network.output_gradient(), step.row_losses});
    if (step.training()) network.backward(apply(step.optimisers[0]));
  }

  RowLists rows(int first, int last) const {
    RowLists lists(batch_.members);
    for (std::vector<int>& list : lists) {
      for (int row = first; row < last; ++row) list.push_back(row);
    }
    return lists;
  }

  Stage stage(int steps) {
    return {.name = name_,
            .learners = {{&network.parameters(), {.learning_rate = 0.02f}}},
            .step = [this](const Step& step) { this->step(step); },
            .training_rows = rows(0, kRows - 10),
            .batch = kBatch,
            .steps = steps};
  }

  Mlp network;
  Buffer<float> data;

 private:
  Stream& stream_;
  std::string name_;
  Buffer<float> batch_;
  OperandBuffer input_;
};

}  // namespace fillnet::testing
