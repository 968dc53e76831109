// Ten training steps, from PyTorch's initial weights to PyTorch's losses and final weights.
#include <numeric>

#include "tests/engine/helpers.hpp"

namespace fillnet::testing {
namespace {

const Tensors kPytorch{
#include "tests/engine/pytorch_steps.inc"
};

template <class Loss>
void repeat_pytorch(const DeviceOptions& options, const std::string& name, Activation hidden) {
  constexpr int kSteps = 10;
  constexpr int kRows = 6;
  Stream stream(options);
  const auto fixture = [&](const std::string& tensor, int cols) {
    return Buffer<float>(stream, {1, kSteps * kRows, cols},
                         floats(kPytorch, tensor, {1, kSteps * kRows, cols}));
  };
  const Buffer<float> inputs = fixture("inputs", 5);
  const Buffer<float> targets = fixture("targets", 3);
  const Buffer<uint32_t> steps(stream, {1, 1, 1});
  Mlp network(
      stream,
      {.name = name, .widths = Mlp::widths_in(kPytorch, name), .hidden = hidden, .max_rows = kRows},
      {});
  network.parameters().load(kPytorch);
  const Adam adam(network.parameters(), {.learning_rate = 0.01f, .weight_decay = 0.1f}, steps.data);

  std::vector<float> losses;
  for (int first = 0; first < kSteps * kRows; first += kRows) {
    const Buffer<float> row_losses(stream, {1, 1, kRows});
    const OperandBuffer input = as_operand(stream, inputs.slice(first, kRows));
    const Matrix<float> output = network.forward(input);
    stream.run(
        Loss{output, targets.slice(first, kRows), 1, network.output_gradient(), row_losses.data});
    network.backward(apply(adam));
    stream.run(Tick{steps.data, 1});
    const std::vector<float> sums = download<float>(stream, row_losses);
    losses.push_back(std::reduce(sums.begin(), sums.end()));
  }

  const double limit = drift_in(options.precision) / 10;
  CHECK(distance(losses, floats(kPytorch, name + ".losses", {1, 1, kSteps})) < limit);
  Tensors trained = weights_of(network);
  const std::vector<float> ours = flattened(trained);
  for (auto& [tensor, values] : trained) values = kPytorch.at("trained." + tensor);
  CHECK(distance(ours, flattened(trained)) <
        (options.precision == Precision::fp32 ? limit : 10 * limit));
}

TEST_ON_DEVICES("ten steps match PyTorch") {
  repeat_pytorch<Mse>(options, "relu_mse", Activation::relu());
  repeat_pytorch<SigmoidBce>(options, "leaky_bce", Activation::leaky(0.2f));
}

}  // namespace
}  // namespace fillnet::testing
