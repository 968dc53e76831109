#include "engine/step_graph.hpp"

#include <algorithm>
#include <set>

#include "tests/engine/helpers.hpp"

namespace fillnet::testing {
namespace {

// Without a replay, the host sets the step count itself, and waits for the device at every step.
Tensors weights_after_steps(const DeviceOptions& options, bool replayed) {
  constexpr int kSteps = 6;
  constexpr int kMembers = 2;
  Stream stream(options);
  Copier copier(stream, kMembers);
  Batches batches(stream, copier.rows(0, Copier::kRows), Copier::kBatch, kSteps, {3});
  Adam adam(copier.network.parameters(), {.learning_rate = 0.02f}, batches.steps());
  const Buffer<float> losses(stream, {1, 1, kMembers * Copier::kBatch});
  const auto step = [&] { copier.step({batches, losses.data, {&adam, 1}}); };

  if (replayed) {
    REQUIRE(batches.seek(0) >= kSteps);
    StepGraph(stream, kMembers, [&] {
      step();
      batches.advance();
    }).run(kSteps);
  } else {
    for (int done = 0; done < kSteps; ++done) {
      batches.seek(done);
      step();
    }
  }
  return weights_of(copier.network);
}

TEST_ON_DEVICES("replayed steps give the bytes of steps that the host takes one by one") {
  const Tensors one_by_one = weights_after_steps(options, false);
  CHECK(weights_after_steps(options, true) == one_by_one);
}

TEST_ON_DEVICES("a captured step can neither allocate nor reach the host") {
  Stream stream(options);
  const Buffer<uint32_t> steps(stream, {1, 1, 1});
  const auto tick_and = [&](const std::function<void()>& more) {
    StepGraph(stream, 1, [&] {
      stream.run(Tick{steps.data, 1});
      more();
    }).run(3);
  };
  CHECK_THROWS(tick_and([&] { const Buffer<float> buffer(stream, {1, 1, 1}); }));
  CHECK_THROWS(tick_and([&] { download<uint32_t>(stream, steps); }));

  // Each of those ran one step directly, and left the stream fit for use.
  tick_and([] {});
  CHECK(download<uint32_t>(stream, steps)[0] == 2 + 3);
}

TEST_ON_DEVICES("batches go through every row once an epoch, in a new order each time") {
  if (options.precision != Precision::fp32) return;
  Stream stream(options);
  const std::vector<float> rows{0, 1, 2, 3, 4, 5, 6, 7, 8, 9};
  const Buffer<float> data(stream, {1, 10, 1}, rows);
  const Buffer<float> batch(stream, {1, 4, 1});
  Batches batches(stream, {{0, 1, 2, 3, 4, 5, 6, 7, 8, 9}}, batch.rows, 5, {1});

  std::vector<float> seen;
  for (int step = 0; step < 10; ++step) {
    batches.seek(step);
    batches.gather(data, batch);
    for (const float row : download<float>(stream, batch)) seen.push_back(row);
  }
  std::set<std::vector<float>> epochs;
  for (auto first = seen.begin(); first != seen.end(); first += 10) {
    CHECK(std::is_permutation(rows.begin(), rows.end(), first));
    epochs.emplace(first, first + 10);
  }
  CHECK(epochs.size() == 4);
}

}  // namespace
}  // namespace fillnet::testing
