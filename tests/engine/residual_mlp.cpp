#include "engine/residual_mlp.hpp"

#include <numeric>

#include "tests/engine/helpers.hpp"

namespace fillnet::testing {
namespace {

constexpr ResidualMlp::Design kDesign{.inputs = 3,
                                      .width = 5,
                                      .block_width = 4,
                                      .blocks = 2,
                                      .outputs = 2,
                                      .dropout = 0.25f,
                                      .members = 2,
                                      .rows = 3};

// The same units are dropped in every pass.
TEST_ON_DEVICES("a residual network's gradients match finite differences") {
  if (options.precision != Precision::fp32) return;  // rounding would swamp the differences
  Stream stream(options);
  ResidualMlp network(stream, "net", kDesign, {1});
  const Parameters& parameters = network.parameters();
  // The last layer starts so near zero that the others would hardly move the loss.
  for (Parameters::Id id = 0; id < parameters.tensor_count(); ++id) {
    stream.run(FillRandom{Distribution::normal(0, 0.5f), {10 + id}, parameters.values(id)});
  }
  const Buffer<float> inputs =
      normal_matrix(stream, {kDesign.members, kDesign.rows, kDesign.inputs}, 2);
  const Buffer<float> targets = normal_matrix(stream, network.output_gradient(), 3);
  const Buffer<float> row_losses(stream, {1, 1, inputs.all_rows()});
  const auto loss = [&] {
    clear<float>(stream, row_losses);
    const Matrix<float> output = network.forward(inputs, Random{4});
    stream.run(Mse{output, targets, 1, network.output_gradient(), row_losses.data});
    const std::vector<float> sums = download<float>(stream, row_losses);
    return std::reduce(sums.begin(), sums.end(), 0.);
  };

  // Twice, because a pass must not depend on what the one before left behind.
  for (int pass = 0; pass < 2; ++pass) {
    loss();
    network.backward(store_gradients());
  }
  for (Parameters::Id id = 0; id < parameters.tensor_count(); ++id) {
    CAPTURE(id);
    CHECK(distance(download(stream, parameters.gradients(id)),
                   finite_differences(stream, parameters.values(id), 0x1p-9f, loss)) < 0.01);
  }
}

TEST_CASE("a residual network's sizes are read from its tensors, which must agree") {
  Stream stream({Device::cpu});
  Tensors tensors;
  ResidualMlp(stream, "net", kDesign, {1}).parameters().save(tensors);

  const auto sizes = [](const ResidualMlp::Design& of) {
    return std::vector{of.inputs, of.width, of.block_width, of.blocks, of.outputs, of.members};
  };
  CHECK(sizes(ResidualMlp::design_in(tensors, "net")) == sizes(kDesign));
  CHECK(ResidualMlp::weight_count(kDesign) == 3 * 5 + 2 * (5 * 4 + 4 * 5) + 5 * 2);

  tensors.at("net.first.weights").shape[2] = 1 << 30;
  CHECK_THROWS(ResidualMlp::design_in(tensors, "net"));
}

}  // namespace
}  // namespace fillnet::testing
