#include <algorithm>

#include "tests/engine/helpers.hpp"

namespace fillnet::testing {
namespace {

// Two stages, the second with validation, as a model would run them. Returns both networks.
Tensors train_two_stages(const DeviceOptions& options, const Monitor& monitor, uint64_t seed = 1) {
  Stream stream(options);
  Trainer trainer(stream, monitor, {seed});
  Copier first(stream, 2, "first");
  Copier second(stream, 1, "second");
  Stage stages[] = {first.stage(3), second.stage(4)};
  stages[1].validation_rows = second.rows(Copier::kRows - 10, Copier::kRows);
  stages[1].validations = 2;
  for (Stage& stage : stages) {
    stage.share = 0.5;
    trainer.train(stage);
  }
  Tensors weights = weights_of(first.network);
  weights.merge(weights_of(second.network));
  return weights;
}

TEST_ON_DEVICES("the same seed gives the same bytes, and another seed others") {
  const Tensors weights = train_two_stages(options, {});
  CHECK(train_two_stages(options, {}) == weights);
  CHECK(train_two_stages(options, {}, 2) != weights);
}

TEST_ON_DEVICES("resuming from any checkpoint gives the bytes of the unbroken run") {
  std::vector<Tensors> checkpoints;
  const Monitor saving{.on_checkpoint = [&](const Tensors& state) { checkpoints.push_back(state); },
                       .checkpoint_seconds = 0};
  const Tensors unbroken = train_two_stages(options, saving);
  REQUIRE(checkpoints.size() == 3 + 4);

  for (size_t i = 0; i < checkpoints.size(); ++i) {
    size_t steps_taken = 0;
    const Monitor resuming{.on_progress = [&](const Progress&) { ++steps_taken; },
                           .resume = checkpoints[i]};
    CHECK(train_two_stages(options, resuming) == unbroken);
    CHECK(steps_taken == checkpoints.size() - 1 - i);
  }
}

TEST_CASE("progress climbs to the end, and the loss falls") {
  std::vector<Progress> reports;
  const Monitor monitor{.on_progress = [&](const Progress& now) { reports.push_back(now); }};
  Stream stream({Device::cpu});
  Copier copier(stream);
  Trainer(stream, monitor, {1}).train(copier.stage(300));

  CHECK(std::ranges::is_sorted(reports, {}, &Progress::done));
  CHECK(reports.back().done == 1);
  CHECK(reports.back().step == 300);
  CHECK(reports.back().loss < 0.2 * reports.front().loss);
}

TEST_ON_DEVICES(
    "early stopping ends a stage that has begun to overfit, and keeps its best weights") {
  Stream stream(options);
  Copier copier(stream);
  Stage stage = copier.stage(200);
  stage.validation_rows = copier.rows(Copier::kRows - 10, Copier::kRows);
  stage.validations = 50;
  stage.patience = 2;

  // Validation's loss is least where the network's output has half the size that training wants.
  const Buffer<float> halves(stream, copier.data);
  stream.run(FillRandom{Distribution::normal(0, 0.5f), {2}, halves});
  stage.step = [&](const Step& step) { copier.step(step, step.training() ? copier.data : halves); };

  std::vector<double> losses;
  std::vector<Tensors> weights;
  const auto note = [&](const Progress& now) {
    if (std::isnan(now.validation_loss)) return;
    losses.push_back(now.validation_loss);
    weights.push_back(weights_of(copier.network));
  };
  const Monitor monitor{.on_progress = note};
  Trainer(stream, monitor, {1}).train(stage);

  const size_t best = std::ranges::min_element(losses) - losses.begin();
  CHECK(best > 0);
  CHECK(losses.size() == best + 1 + stage.patience);
  CHECK(weights_of(copier.network) == weights[best]);
  CHECK(weights.back() != weights[best]);
}

TEST_ON_DEVICES("a loss that is not finite ends the run, and reaches no checkpoint") {
  Stream stream(options);
  Copier copier(stream);
  Stage stage = copier.stage(20);
  stage.learners[0].adam.learning_rate = 1e30f;
  const auto inspect = [](const Tensors& state) {
    for (const auto& [name, tensor] : state) {
      const auto finite = [](const auto& values) {
        return std::ranges::all_of(values, [](double value) { return std::isfinite(value); });
      };
      CHECK(std::visit(finite, tensor.values));
    }
  };
  const Monitor monitor{.on_checkpoint = inspect, .checkpoint_seconds = 0};
  CHECK_THROWS_WITH(Trainer(stream, monitor, {1}).train(stage), doctest::Contains("diverged"));
}

TEST_CASE("a split holds out its share of the rows, up to a limit, and loses none") {
  const std::vector<int> rows{2, 3, 5, 7, 11, 13, 17, 19, 23, 29};
  RowSplit split = split_rows(rows, 0.3, 100, {1});
  CHECK(split.validation.size() == 3);
  split.training.insert(split.training.end(), split.validation.begin(), split.validation.end());
  CHECK(std::ranges::is_permutation(split.training, rows));
  CHECK(split_rows(rows, 0.3, 2, {1}).validation.size() == 2);
}

}  // namespace
}  // namespace fillnet::testing
