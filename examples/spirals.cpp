// Trains a network on the bare engine to tell two spirals apart, and draws what it has learned.
// It runs on a GPU if there is one. docs/tour.md follows such a step down to the kernels.
#include <fmt/core.h>

#include <numbers>
#include <numeric>
#include <random>

#include "engine/batches.hpp"
#include "engine/mlp.hpp"
#include "engine/step_graph.hpp"
#include "kernels/fill.hpp"
#include "kernels/loss.hpp"

using namespace fillnet;

namespace {

constexpr int kPoints = 2000;
constexpr int kBatch = 128;
constexpr int kSteps = 2000;

struct Spirals {
  std::vector<float> points;  // x, y, x, y, ...
  std::vector<float> labels;  // which arm: 0 or 1
};

Spirals make_spirals(unsigned seed) {
  std::mt19937 generator(seed);
  std::uniform_real_distribution<float> along(0.3f, 3);
  std::normal_distribution<float> noise(0, 0.1f);
  Spirals spirals;
  for (int i = 0; i < kPoints; ++i) {
    const auto arm = static_cast<float>(i % 2);
    const float radius = along(generator);
    const float angle = std::numbers::pi_v<float> * (radius + arm);
    spirals.points.push_back(radius * std::cos(angle) + noise(generator));
    spirals.points.push_back(radius * std::sin(angle) + noise(generator));
    spirals.labels.push_back(arm);
  }
  return spirals;
}

void train(Stream& stream, Mlp& network, const Spirals& spirals, Random random) {
  // The data goes to the device once. A shape is members x rows x columns.
  const Buffer<float> all_points(stream, {1, kPoints, 2}, spirals.points);
  const Buffer<float> all_labels(stream, {1, kPoints, 1}, spirals.labels);
  std::vector<int> rows(kPoints);
  std::iota(rows.begin(), rows.end(), 0);
  Batches batches(stream, {rows}, kBatch, kSteps, random);
  const Adam adam(network.parameters(), {.learning_rate = 0.01f, .decay_steps = kSteps},
                  batches.steps());

  // A step may not allocate, so its buffers are made first.
  const Buffer<float> points(stream, {1, kBatch, 2});
  const Buffer<float> labels(stream, {1, kBatch, 1});
  const Buffer<float> row_losses(stream, {1, 1, kBatch});
  const OperandBuffer input(stream, points.shape());  // bf16, if the products take that

  StepGraph step(stream, 1, [&] {
    batches.gather(all_points, points);
    batches.gather(all_labels, labels);
    stream.run(Convert{points, input});
    const Matrix<float> logits = network.forward(input);
    stream.run(SigmoidBce{.predictions = logits,
                          .targets = labels,
                          .gradients = network.output_gradient(),
                          .row_losses = row_losses.data});
    network.backward(apply(adam));
    batches.advance();
  });

  for (int done = 0; done < kSteps;) {
    const int count = std::min({batches.seek(done), kSteps - done, 400});
    clear<float>(stream, row_losses);
    step.run(count);
    done += count;
    const std::vector<float> sums = download<float>(stream, row_losses);
    fmt::print("step {:4}  loss {:.4f}\n", done, std::reduce(sums.begin(), sums.end()) / count);
  }
}

// A logit for each point: above zero for arm 1.
std::vector<float> predict(Stream& stream, Mlp& network, const std::vector<float>& points) {
  const Buffer<float> uploaded(stream, {1, static_cast<int>(points.size() / 2), 2}, points);
  const OperandBuffer input(stream, uploaded.shape());
  stream.run(Convert{uploaded, input});
  return download(stream, network.forward(input));
}

void draw(Stream& stream, Mlp& network) {
  for (int row = -12; row <= 12; ++row) {
    std::vector<float> points;
    for (int col = -24; col <= 24; ++col) {
      points.insert(points.end(), {static_cast<float>(col) / 8, static_cast<float>(-row) / 4});
    }
    for (const float logit : predict(stream, network, points)) std::putchar(logit > 0 ? '#' : '.');
    fmt::print("\n");
  }
}

}  // namespace

int main() try {
  Stream stream({.threads = 1});
  fmt::print("training on {}\n", stream.backend().description());
  const Random random{.seed = 1};
  Mlp network(stream, {.name = "spirals", .widths = {2, 64, 64, 1}, .max_rows = kPoints}, random);
  train(stream, network, make_spirals(1), random);
  draw(stream, network);

  const Spirals unseen = make_spirals(2);
  const std::vector<float> logits = predict(stream, network, unseen.points);
  int right = 0;
  for (int i = 0; i < kPoints; ++i) right += (logits[i] > 0) == (unseen.labels[i] == 1) ? 1 : 0;
  fmt::print("{} of {} new points are on the right arm\n", right, kPoints);
  return right >= 0.98 * kPoints ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
