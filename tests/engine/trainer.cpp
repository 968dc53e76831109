#include <algorithm>

#include "tests/engine/helpers.hpp"

namespace fillnet::testing {
namespace {

// Two stages, the second with validation, as a model would run them. Returns both networks.
Tensors train_two_stages(const DeviceOptions& options, const Monitor& monitor, uint64_t seed = 1,
                         double averaged_share = 0) {
  Stream stream(options);
  Trainer trainer(stream, monitor, {seed});
  Copier first(stream, 2, "first");
  Copier second(stream, 1, "second");
  Stage stages[] = {first.stage(3), second.stage(4)};
  stages[1].validation_rows = second.rows(Copier::kRows - 10, Copier::kRows);
  stages[1].validations = 2;
  for (Stage& stage : stages) {
    stage.share = 0.5;
    stage.averaged_share = averaged_share;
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

void check_resuming(const DeviceOptions& options, double averaged_share) {
  std::vector<Tensors> checkpoints;
  const Monitor saving{.on_checkpoint = [&](const Tensors& state) { checkpoints.push_back(state); },
                       .checkpoint_seconds = 0};
  const Tensors unbroken = train_two_stages(options, saving, 1, averaged_share);
  REQUIRE(checkpoints.size() == 3 + 4);

  for (size_t i = 0; i < checkpoints.size(); ++i) {
    size_t steps_taken = 0;
    const Monitor resuming{.on_progress = [&](const Progress&) { ++steps_taken; },
                           .resume = checkpoints[i]};
    CHECK(train_two_stages(options, resuming, 1, averaged_share) == unbroken);
    CHECK(steps_taken == checkpoints.size() - 1 - i);
  }
}

TEST_ON_DEVICES("resuming from any checkpoint gives the bytes of the unbroken run") {
  check_resuming(options, 0);
}

TEST_ON_DEVICES("a checkpoint holds the running average too") { check_resuming(options, 0.5); }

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

// A stage whose validation loss is least where the network's output has half the size that
// training wants.
struct Overfitting {
  static constexpr int kPatience = 2;

  Overfitting(const DeviceOptions& options, double tolerance) {
    Stream stream(options);
    Copier copier(stream);
    Stage stage = copier.stage(200);
    stage.validation_rows = copier.rows(Copier::kRows - 10, Copier::kRows);
    stage.validations = 50;
    stage.patience = kPatience;
    stage.tolerance = tolerance;

    const Buffer<float> halves(stream, copier.data);
    stream.run(FillRandom{Distribution::normal(0, 0.5f), {2}, halves});
    stage.step = [&](const Step& step) {
      copier.step(step, step.training() ? copier.data : halves);
    };

    const auto note = [&](const Progress& now) {
      if (std::isnan(now.validation_loss)) return;
      losses.push_back(now.validation_loss);
      weights.push_back(weights_of(copier.network));
    };
    const Monitor monitor{.on_progress = note};
    Trainer(stream, monitor, {1}).train(stage);
    kept = weights_of(copier.network);
  }

  size_t best() const { return std::ranges::min_element(losses) - losses.begin(); }

  std::vector<double> losses;  // at each validation
  std::vector<Tensors> weights;
  Tensors kept;
};

TEST_ON_DEVICES(
    "early stopping ends a stage that has begun to overfit, and keeps its best weights") {
  const Overfitting run(options, 0);
  CHECK(run.best() > 0);
  CHECK(run.losses.size() == run.best() + 1 + Overfitting::kPatience);
  CHECK(run.kept == run.weights[run.best()]);
  CHECK(run.kept != run.weights.back());
}

TEST_CASE("with a tolerance, the last weights whose loss was near the best are kept") {
  constexpr double kTolerance = 2.5;
  const Overfitting run({Device::cpu, Precision::fp32, 1}, kTolerance);
  const double limit = (1 + kTolerance) * run.losses[run.best()];
  const size_t last_good = run.losses.size() - 1 - Overfitting::kPatience;
  CHECK(last_good > run.best());
  CHECK(run.losses[last_good] < limit);
  CHECK(run.losses[last_good + 1] > limit);
  CHECK(run.losses.back() > limit);
  CHECK(run.kept == run.weights[last_good]);
}

// A share of 1 weighs every step alike, and a share of 1/2 weighs step n by n.
TEST_ON_DEVICES(
    "a stage keeps the running average of its weights, and trains as it would without") {
  Stream stream(options);
  Copier plain(stream);
  const Monitor silent;
  Trainer(stream, silent, {1}).train(plain.stage(6));

  for (const double share : {1., 0.5}) {
    Copier copier(stream);
    Stage stage = copier.stage(6);
    stage.averaged_share = share;
    if (share < 1) {  // validation swaps the average in and out, and here always keeps it
      stage.validation_rows = copier.rows(Copier::kRows - 10, Copier::kRows);
      stage.validations = 2;
      stage.tolerance = 1;
    }
    std::vector<float> latest = flattened(weights_of(copier.network));
    std::vector<float> average(latest.size());
    const auto note = [&](const Progress& now) {
      latest = flattened(weights_of(copier.network));
      const float weight = share == 1 ? 1.f / 6 : static_cast<float>(now.step) / 21;
      for (size_t i = 0; i < latest.size(); ++i) average[i] += weight * latest[i];
    };
    const Monitor monitor{.on_progress = note};
    Trainer(stream, monitor, {1}).train(stage);

    CHECK(distance(flattened(weights_of(copier.network)), average) < 1e-6);
    CHECK(latest == flattened(weights_of(plain.network)));
  }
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
