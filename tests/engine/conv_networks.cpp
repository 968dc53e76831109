// The convolutional networks, on images whose sides are odd and unequal.
#include <numeric>

#include "engine/conv_critic.hpp"
#include "engine/conv_generator.hpp"
#include "engine/lenet.hpp"
#include "engine/unet.hpp"
#include "tests/engine/helpers.hpp"

namespace fillnet::testing {
namespace {

constexpr int kMaxRows = 4;
constexpr int kRows = 3;
constexpr ImageShape kImage{7, 5, 3};

const LeNet::Design kLeNet{"net", {5, 3, 2}, 3, kMaxRows};
const ConvGenerator::Design kGenerator{
    .name = "net", .latent = 5, .image = kImage, .depth = 2, .width = 16, .max_rows = kMaxRows};
const ConvCritic::Design kCritic{"net", {9, 10, 2}, 3, 16, kMaxRows};
const UNet::Design kUNet{.name = "net",
                         .input = kImage,
                         .output_channels = 2,
                         .depth = 3,
                         .width = 16,
                         .max_rows = kMaxRows};

// A network on one batch, whose loss is the sum of its outputs times fixed random numbers.
template <class Net>
struct ConvFit {
  ConvFit(const DeviceOptions& options, const typename Net::Design& design)
      : stream(options),
        network(stream, design, {1}),
        parameters(network.parameters()),
        inputs(normal_matrix(stream,
                             {1, kRows, Net::layers(design)[0].convolution.input().values()}, 2)),
        factors(normal_matrix(stream, {1, kRows, Net::layers(design).back().output().values()}, 3)),
        input_gradient(stream, inputs),
        operand(stream, inputs) {}

  std::vector<float> forward(const Dropout& dropout = Random{4}) {
    stream.run(Convert{inputs, operand});
    return download(stream, network.forward(operand, dropout));
  }

  void backward(WeightGradients how) {
    stream.run(Convert{factors, network.output_gradient()});
    network.backward(how, input_gradient);
  }

  double dot(const std::vector<float>& values, Matrix<float> with) {
    return std::inner_product(values.begin(), values.end(), download(stream, with).begin(), 0.);
  }

  std::vector<float> all(Matrix<float> (Parameters::*part)(Parameters::Id) const) {
    std::vector<float> values;
    for (Parameters::Id id = 0; id < parameters.tensor_count(); ++id) {
      for (const float value : download(stream, (parameters.*part)(id))) values.push_back(value);
    }
    return values;
  }

  // Checks the gradient along a random direction, which every element has a part in. A step that
  // crosses a ReLU's kink spoils a difference, so one of a few steps and directions must agree.
  void check(Matrix<float> matrix, Matrix<float> gradient, const std::function<double()>& loss) {
    const std::vector<float> values = download(stream, matrix);
    const std::vector<float> expected = download(stream, gradient);
    const double size = std::sqrt(dot(expected, gradient));
    double error = INFINITY;
    for (int attempt = 0; attempt < 12 && !(error < 0.01 * size + 1e-6); ++attempt) {
      const Buffer<float> direction = normal_matrix(stream, matrix, 10 + attempt);
      const auto loss_at = [&](float step) {
        std::vector<float> moved = download<float>(stream, direction);
        for (size_t i = 0; i < moved.size(); ++i) moved[i] = values[i] + step * moved[i];
        upload(stream, moved, matrix);
        return loss();
      };
      const auto step =
          static_cast<float>(4e-3 / std::pow(4, attempt % 3) / std::sqrt(values.size()));
      error = std::abs((loss_at(step) - loss_at(-step)) / (2 * step) - dot(expected, direction));
    }
    upload(stream, values, matrix);
    CHECK(error < 0.01 * size + 1e-6);
  }

  void check_weights(const std::function<double()>& loss) {
    for (Parameters::Id id = 0; id < parameters.tensor_count(); ++id) {
      INFO("tensor ", id);
      if (parameters.is_learned(id)) check(parameters.values(id), parameters.gradients(id), loss);
    }
  }

  Stream stream;
  Net network;
  Parameters& parameters;
  Buffer<float> inputs, factors, input_gradient;
  OperandBuffer operand;
};

// Differences need fp32. The other precisions must come close to fp32 on the CPU.
template <class Net>
void check_gradients(const DeviceOptions& options, const typename Net::Design& design,
                     const Dropout& dropout = Random{4}) {
  const auto gradients_of = [&](ConvFit<Net>& fit) {
    fit.forward(dropout);
    fit.backward(store_gradients());
    return fit.all(&Parameters::gradients);
  };
  ConvFit<Net> fit(options, design), plain({Device::cpu, Precision::fp32, 1}, design);
  CHECK(distance(gradients_of(fit), gradients_of(plain)) < 6 * drift_in(options.precision));
  if (options.precision != Precision::fp32) return;
  const auto loss = [&] { return fit.dot(fit.forward(dropout), fit.factors); };
  fit.check(fit.inputs, fit.input_gradient, loss);
  fit.check_weights(loss);
}

TEST_ON_DEVICES("convolutional networks match finite differences") {
  check_gradients<LeNet>(options, kLeNet);
  check_gradients<ConvGenerator>(options, kGenerator);
  check_gradients<ConvGenerator>(options, kGenerator, std::nullopt);
  check_gradients<ConvCritic>(options, kCritic);
  check_gradients<UNet>(options, kUNet);
  check_gradients<UNet>(options, {"net", {3, 6, 1}, 2, 2, 16, {}, kMaxRows, true});
}

// WGAN-GP's loss for a critic: its outputs, and the sum over the rows of (|slope| - 1)^2.
struct CriticFit : ConvFit<ConvCritic> {
  using ConvFit::ConvFit;

  double penalty(bool with_gradients) {
    forward();
    stream.run(FillRandom{Distribution::constant(1), {}, network.output_gradient()});
    network.backward(skip_weights(), input_gradient);
    std::vector<float> slopes = download<float>(stream, input_gradient);
    double sum = 0;
    for (auto row = slopes.begin(); row != slopes.end(); row += inputs.cols) {
      const double size = std::sqrt(std::inner_product(row, row + inputs.cols, row, 0.));
      sum += (size - 1) * (size - 1);
      for (int j = 0; j < inputs.cols; ++j) row[j] *= static_cast<float>(2 * (size - 1) / size);
    }
    if (!with_gradients) return sum;
    const OperandBuffer slope_gradient = as_operand(stream, Buffer<float>(stream, inputs, slopes));
    network.backward_from_slope(slope_gradient);
    all(&Parameters::gradients);  // waits for the device to finish with the slope's gradient
    return sum;
  }
};

TEST_ON_DEVICES("a convolutional critic's step with its penalty matches finite differences") {
  CriticFit fit(options, kCritic), plain({Device::cpu, Precision::fp32, 1}, kCritic);
  fit.forward();
  fit.backward(store_gradients());  // which the penalty must overwrite
  fit.penalty(true);
  plain.penalty(true);
  CHECK(distance(fit.all(&Parameters::gradients), plain.all(&Parameters::gradients)) <
        6 * drift_in(options.precision));
  if (options.precision != Precision::fp32) return;
  fit.check_weights([&] { return fit.penalty(false); });

  fit.penalty(true);
  fit.forward();
  fit.backward(add_gradients());
  fit.check_weights([&] { return fit.penalty(false) + fit.dot(fit.forward(), fit.factors); });
}

TEST_ON_DEVICES("a U-Net skips, stores, adds and applies the same gradients") {
  const AdamSettings settings{.learning_rate = 0.01f, .weight_decay = 0.5f};
  ConvFit<UNet> stored(options, kUNet), applied(options, kUNet);
  const Buffer<uint32_t> steps(stored.stream, {1, 1, 1}), other_steps(applied.stream, steps);
  Adam adam(stored.parameters, settings, steps.data);
  stored.forward();
  stored.backward(store_gradients());
  std::vector<float> twice = stored.all(&Parameters::gradients);
  for (float& value : twice) value *= 2;
  stored.backward(add_gradients());
  CHECK(distance(stored.all(&Parameters::gradients), twice) < 1e-5);
  stored.backward(store_gradients());
  adam.update();

  const Adam other(applied.parameters, settings, other_steps.data);
  applied.forward();
  applied.backward(skip_weights());
  applied.backward(apply(other));
  CHECK(applied.all(&Parameters::values) == stored.all(&Parameters::values));
  CHECK(download<float>(applied.stream, applied.input_gradient) ==
        download<float>(stored.stream, stored.input_gradient));
}

TEST_CASE("outside training, batch norm uses saved statistics and a row stands alone") {
  const DeviceOptions options{Device::cpu, Precision::fp32, 1};
  ConvFit<UNet> fit(options, kUNet), loaded(options, kUNet);
  const std::vector<float> untrained = fit.forward(std::nullopt);
  for (int pass = 0; pass < 100; ++pass) fit.forward();
  const std::vector<float> settled = fit.forward(std::nullopt);
  CHECK(distance(settled, fit.forward()) < 0.2 * distance(untrained, fit.forward()));

  Tensors tensors;
  fit.parameters.save(tensors);
  loaded.parameters.load(tensors);
  const std::vector<float> alone =
      download(loaded.stream, loaded.network.forward(loaded.inputs.slice(0, 1)));
  CHECK(distance(alone, {settled.begin(), settled.begin() + std::ssize(alone)}) < 1e-4);
}

TEST_CASE("the networks take images of a single pixel or line") {
  const DeviceOptions options{Device::cpu, Precision::fp32, 1};
  for (const ImageShape image : {ImageShape{1, 1, 1}, ImageShape{1, 6, 4}}) {
    check_gradients<LeNet>(options, {"net", image, 2, kRows});
    check_gradients<ConvGenerator>(options, {"net", 3, image, 1, 1, {}, kRows});
    check_gradients<ConvCritic>(options, {"net", image, 2, 1, kRows});
    check_gradients<UNet>(options, {"net", image, 1, 1, 1, {}, kRows});
    check_gradients<UNet>(options, {"net", image, 1, 2, 1, {}, kRows});
  }
}

TEST_CASE("at their default sizes the networks are MisGAN's for 64 x 64 faces") {
  const auto maps = [](const ConvLayers& layers) {
    std::vector<int> sides_and_channels;
    for (const ConvBlock::Design& layer : layers)
      sides_and_channels.insert(sides_and_channels.end(),
                                {layer.output().width, layer.output().channels});
    return sides_and_channels;
  };
  constexpr ImageShape kFace{64, 64, 3};
  CHECK(maps(ConvGenerator::layers({.image = kFace})) ==
        std::vector{4, 512, 8, 256, 16, 128, 32, 64, 64, 3});
  CHECK(maps(ConvCritic::layers({.image = kFace})) ==
        std::vector{32, 64, 16, 128, 8, 256, 4, 512, 1, 1});
  CHECK(
      maps(UNet::layers({.input = kFace, .output_channels = 3})) ==
      std::vector{32, 64, 16, 128, 8, 256, 4, 512, 2, 512, 4, 512, 8, 256, 16, 128, 32, 64, 64, 3});
}

}  // namespace
}  // namespace fillnet::testing
