#include "missingness/simulator.hpp"

#include <set>

#include "missingness/mask_measures.hpp"
#include "tests/devices.hpp"
#include "tests/missingness/samples.hpp"

namespace fillnet::testing {
namespace {

constexpr DeviceOptions kOneThread{.device = Device::cpu, .threads = 1};

Holes simulate(Mechanism mechanism, const Data& data, Strength strength,
               const DeviceOptions& device = kOneThread, uint64_t seed = 1) {
  Stream stream(device);
  return make_simulator(stream, mechanism, data, all_rows(data), Random{1})
      ->simulate(strength, Random{seed});
}

std::set<int64_t> counts_per_row(const Holes& holes) {
  std::set<int64_t> counts;
  for (int i = 0; i < holes.rows; ++i) counts.insert(std::ranges::count(holes[i], 1));
  return counts;
}

TEST_CASE("MCAR hides the same number of cells in each row, and favours no column") {
  const Holes holes = simulate(Mechanism::mcar, mixed_table(20'000), {3});
  CHECK(counts_per_row(holes) == std::set<int64_t>{3});
  for (const double share : average_mask(holes)) CHECK(std::abs(share - 3. / 7) < 0.015);
}

TEST_CASE("a fraction of a count is rounded at random") {
  const Holes holes = simulate(Mechanism::mcar, mixed_table(10'000), {1.25});
  CHECK(counts_per_row(holes) == std::set<int64_t>{1, 2});
  CHECK(std::abs(holes.share() * 7 - 1.25) < 0.02);
}

TEST_CASE("a patch is one run, which reaches the last cell unless told to spare it") {
  const Data table = mixed_table(500);
  const Holes holes = simulate(Mechanism::patch, table, {3});
  CHECK(runs_per_row(holes) == 1);
  CHECK(counts_per_row(holes) == std::set<int64_t>{3});
  CHECK(average_mask(holes).front() > 0);
  CHECK(average_mask(holes).back() > 0);
  CHECK(average_mask(simulate(Mechanism::patch, table, {3, true})).back() == 0);
}

TEST_CASE("the fixed patch is in the middle of every row") {
  const Holes holes = simulate(Mechanism::fixed_patch, mixed_table(10), {3});
  CHECK(average_mask(holes) == std::vector<double>{0, 0, 1, 1, 1, 0, 0});
}

TEST_CASE("patches and the observed square are squares, on images that are not") {
  const Data images = random_images(200, {9, 12, 3});
  const Holes patch = simulate(Mechanism::patches, images, {1});
  CHECK(counts_per_row(patch) == std::set<int64_t>{25});
  CHECK(runs_per_row(patch) == 5);

  Holes square = simulate(Mechanism::square, images, {9 - 4});
  for (uint8_t& cell : square.hidden) cell = 1 - cell;
  CHECK(counts_per_row(square) == std::set<int64_t>{16});
  CHECK(runs_per_row(square) == 4);
  CHECK(std::ranges::min(average_mask(square)) > 0);

  CHECK_THROWS(simulate(Mechanism::square, mixed_table(5), {1}));
  CHECK_THROWS(simulate(Mechanism::patches, random_images(5, {4, 9}), {1}));
}

TEST_CASE("QMNAR takes four fifths of both tails of the chosen columns, and nothing else") {
  constexpr int kRows = 5000;
  Data ranks{{{0, 0, 0}}};
  for (int i = 0; i < kRows; ++i)
    ranks.values.insert(ranks.values.end(), {1. * i, -1. * i, 1. * i});
  const Holes holes = simulate(Mechanism::qmnar, ranks, {2});

  std::vector<double> shares = average_mask(holes);
  std::ranges::sort(shares);
  CHECK(shares[0] == 0);
  CHECK(std::abs(shares[1] - 0.32) < 0.015);
  CHECK(std::abs(shares[2] - 0.32) < 0.015);
  const auto middle = std::span(holes.hidden).subspan(3 * kRows / 5, 3 * (3 * kRows / 5));
  CHECK(std::ranges::count(middle, 1) == 0);
}

TEST_CASE("MAR never looks at a cell that it hides, and MNAR does") {
  const Data data = random_images(2000, {3, 4});
  Stream stream(kOneThread);
  for (const Mechanism mechanism : {Mechanism::mar, Mechanism::mnar}) {
    const auto simulator = make_simulator(stream, mechanism, data, all_rows(data), Random{1});
    const Holes before = simulator->simulate({0}, Random{2});
    Data changed = data;
    for (size_t i = 0; i < before.hidden.size(); ++i) {
      if (before.hidden[i] != 0) changed.values[i] = 255 - changed.values[i];
    }
    simulator->use_rows(changed, all_rows(data));
    const bool same = simulator->simulate({0}, Random{2}).hidden == before.hidden;
    CHECK(same == (mechanism == Mechanism::mar));
  }
}

TEST_CASE("holes follow from the seed, whatever the number of threads") {
  const Data images = random_images(20'000, {5, 6});
  for (const auto& entry : kMechanisms) {
    INFO(entry.first);
    const Mechanism mechanism = entry.second;
    const Strength strength{mechanism == Mechanism::mar || mechanism == Mechanism::mnar ? 0 : 1.5};
    const Holes holes = simulate(mechanism, images, strength);
    CHECK(simulate(mechanism, images, strength, {Device::cpu, {}, 3}).hidden == holes.hidden);
    CHECK(simulate(mechanism, images, strength, kOneThread, 2).hidden != holes.hidden);
  }
}

// There are more rows than the largest grid has threads for.
TEST_CASE("gpu: the simulators repeat, and differ from the CPU's only in near ties" * on_gpu()) {
  const Data table = mixed_table(300'000);
  for (const Mechanism mechanism : {Mechanism::mar, Mechanism::mnar, Mechanism::qmnar}) {
    const Strength strength{mechanism == Mechanism::qmnar ? 5. : 0.};
    const Holes holes = simulate(mechanism, table, strength, {Device::cuda});
    CHECK(simulate(mechanism, table, strength, {Device::cuda}).hidden == holes.hidden);
    CHECK(compare_masks(simulate(mechanism, table, strength), holes).accuracy > 0.9999);
  }
}

}  // namespace
}  // namespace fillnet::testing
