#include <algorithm>
#include <numeric>

#include "engine/step_graph.hpp"
#include "tests/engine/helpers.hpp"

namespace fillnet::testing {
namespace {

// A network on one fixed batch, with the same units dropped in every pass.
struct Fit {
  Fit(const DeviceOptions& options, Activation hidden, int members = 1)
      : stream(options),
        network(stream, {"net", {3, 9, 5, 2}, hidden, Activation::sigmoid(), members, 8}, {1}),
        inputs(normal_matrix(stream, {members, 5, 3}, 2)),
        targets(normal_matrix(stream, {members, 5, 2}, 3)),
        input_gradient(stream, inputs),
        row_losses(stream, {1, 1, inputs.all_rows()}),
        operand(stream, inputs),
        steps(stream, {1, 1, members}),
        adam(network.parameters(), {.learning_rate = 0.05f, .epsilon = 1e-3f}, steps.data) {}

  void forward(const Dropout& dropout = Random{4}) {
    stream.run(Convert{inputs, operand});
    const Matrix<float> output = network.forward(operand, dropout);
    stream.run(Mse{output, targets, 1, network.output_gradient(), row_losses.data});
  }

  void pass(WeightGradients use) {
    forward();
    network.backward(use, input_gradient);
  }

  double loss() {
    clear<float>(stream, row_losses);
    forward();
    const std::vector<float> sums = download<float>(stream, row_losses);
    return std::reduce(sums.begin(), sums.end(), 0.);
  }

  std::vector<float> differences(Matrix<float> matrix, float step) {
    return finite_differences(stream, matrix, step, [this] { return loss(); });
  }

  std::vector<float> gradients() {
    std::vector<float> all;
    for (Parameters::Id id = 0; id < network.parameters().tensor_count(); ++id) {
      for (const float value : download(stream, network.parameters().gradients(id)))
        all.push_back(value);
    }
    return all;
  }

  Stream stream;
  Mlp network;
  Buffer<float> inputs, targets, input_gradient, row_losses;
  OperandBuffer operand;
  Buffer<uint32_t> steps;
  Adam adam;
};

TEST_ON_DEVICES("a network's gradients match finite differences") {
  if (options.precision != Precision::fp32) return;  // rounding would swamp the differences
  for (const Activation hidden :
       {Activation::sigmoid(), Activation::relu(), Activation::leaky(0.2f, 0.25f)}) {
    // A long step keeps rounding small, but crosses more of a ReLU's kinks. Both cost about 1%.
    const float step = hidden.is_sigmoid ? 0x1p-4f : 0x1p-9f;
    Fit fit(options, hidden);
    fit.pass(store_gradients());
    CHECK(distance(download<float>(fit.stream, fit.input_gradient),
                   fit.differences(fit.inputs, step)) < 0.03);
    const Parameters& parameters = fit.network.parameters();
    for (Parameters::Id id = 0; id < parameters.tensor_count(); ++id) {
      CAPTURE(id);
      CHECK(distance(download(fit.stream, parameters.gradients(id)),
                     fit.differences(parameters.values(id), step)) < 0.03);
    }
  }
}

TEST_ON_DEVICES("skipping, storing, adding and applying gradients agree") {
  const Activation hidden = Activation::leaky(0.2f, 0.25f);
  Fit stored(options, hidden, 2);
  const Tensors initial = weights_of(stored.network);

  stored.pass(skip_weights());
  const std::vector<float> input_gradient = download<float>(stored.stream, stored.input_gradient);
  CHECK(std::ranges::count(stored.gradients(), 0.f) == std::ssize(stored.gradients()));

  stored.pass(store_gradients());
  std::vector<float> doubled = stored.gradients();
  for (float& value : doubled) value *= 2;
  stored.pass(add_gradients());
  CHECK(distance(stored.gradients(), doubled) < 1e-6);
  CHECK(download<float>(stored.stream, stored.input_gradient) == input_gradient);
  CHECK(weights_of(stored.network) == initial);

  stored.pass(store_gradients());
  stored.adam.update();
  Fit applied(options, hidden, 2);
  applied.pass(apply(applied.adam));
  CHECK(download<float>(applied.stream, applied.input_gradient) == input_gradient);
  for (const int member : {0, 1}) {
    const std::vector<float> weights = flattened(weights_of(applied.network), member);
    CHECK(distance(weights, flattened(weights_of(stored.network), member)) < 1e-5);
    CHECK(distance(weights, flattened(initial, member)) > 0.05);
  }
}

TEST_ON_DEVICES("each member of an ensemble trains as a lone network would") {
  constexpr int kMembers = 3;
  const auto train = [](Fit& fit) {
    StepGraph(fit.stream, fit.inputs.members, [&] {
      fit.forward(std::nullopt);
      fit.network.backward(apply(fit.adam));
      fit.stream.run(Tick{fit.steps.data, fit.steps.cols});
    }).run(4);
    return weights_of(fit.network);
  };
  Fit ensemble(options, Activation::leaky(0.2f), kMembers);
  const Tensors initial = weights_of(ensemble.network);
  const Tensors trained = train(ensemble);
  CHECK(distance(flattened(initial, 0), flattened(initial, 1)) > 0.5);

  for (int member = 0; member < kMembers; ++member) {
    Fit lone(options, Activation::leaky(0.2f));
    const auto copy_member = [&](Matrix<float> from, Matrix<float> to) {
      upload(lone.stream, download(ensemble.stream, Matrix<float>{to.shape(), from.member(member)}),
             to);
    };
    copy_member(ensemble.inputs, lone.inputs);
    copy_member(ensemble.targets, lone.targets);
    Tensors own = weights_of(lone.network);
    for (auto& [name, tensor] : own) tensor.values = flattened({{name, initial.at(name)}}, member);
    lone.network.parameters().load(own);
    CHECK(distance(flattened(train(lone)), flattened(trained, member)) <
          drift_in(options.precision) / 10);
  }
}

TEST_CASE("a network refuses a batch beyond its buffers, and weights of another shape") {
  Fit fit({Device::cpu}, Activation::relu());
  CHECK_THROWS(fit.network.forward(OperandBuffer(fit.stream, {1, 9, 3})));
  Tensors tensors = weights_of(fit.network);
  std::swap(tensors.at("net.0.weights").shape[1], tensors.at("net.0.weights").shape[2]);
  CHECK_THROWS_WITH(fit.network.parameters().load(tensors), doctest::Contains("net.0.weights"));
}

}  // namespace
}  // namespace fillnet::testing
