#include "missingness/ampute.hpp"

#include <doctest/doctest.h>

#include "tests/missingness/samples.hpp"

namespace fillnet::testing {
namespace {

constexpr DeviceOptions kOneThread{.device = Device::cpu, .threads = 1};

// The share of the observed cells that were lost. No other cell may have changed.
double lost_share(const Data& before, const Data& after) {
  double observed = 0;
  double lost = 0;
  int changed = 0;
  for (size_t i = 0; i < before.values.size(); ++i) {
    if (!is_hole(after.values[i]) && after.values[i] != before.values[i]) ++changed;
    if (is_hole(before.values[i])) continue;
    ++observed;
    if (is_hole(after.values[i])) ++lost;
  }
  CHECK(changed == 0);
  return lost / observed;
}

void check_rates(const Data& data, Mechanism mechanism, std::initializer_list<double> rates) {
  for (const double rate : rates) {
    for (uint64_t seed = 1; seed <= 3; ++seed) {
      INFO("rate ", rate, ", seed ", seed);
      Data holed = data;
      const double reached = ampute(holed, {mechanism, rate, 1, seed}, kOneThread);
      CHECK(lost_share(data, holed) == doctest::Approx(reached));
      CHECK(std::abs(reached - rate) <= 0.02);
    }
  }
}

TEST_CASE("ampute hits the rate with every mechanism, and changes nothing else") {
  Data with_holes = mixed_table(300);
  for (size_t i = 0; i < with_holes.values.size(); i += 3) with_holes.values[i] = kHole;
  for (const auto& entry : kMechanisms) {
    INFO(entry.first);
    const Mechanism mechanism = entry.second;
    const double highest = mechanism == Mechanism::qmnar ? 0.3 : 0.6;
    check_rates(random_images(100, {10, 10, 3}), mechanism, {0, 0.05, highest});
    if (mechanism == Mechanism::patches || mechanism == Mechanism::square) continue;
    for (const Data& table : {mixed_table(25), mixed_table(1000), with_holes}) {
      check_rates(table, mechanism, {0.05, 0.2, highest});
    }
  }
}

TEST_CASE("ampute makes holes in the asked share of the rows alone") {
  Data table = mixed_table(1000);
  ampute(table, {.rate = 3. / 7, .rows = 0.4}, kOneThread);
  int incomplete = 0;
  for (int i = 0; i < table.rows(); ++i) incomplete += std::ranges::any_of(table[i], is_hole);
  CHECK(incomplete == 400);
  CHECK(lost_share(mixed_table(1000), table) == doctest::Approx(0.4 * 3 / 7).epsilon(0.005));
}

TEST_CASE("the channels of a pixel go missing together") {
  Data images = random_images(20, {6, 6, 3});
  ampute(images, {Mechanism::mnar, 0.4}, kOneThread);
  int split_pixels = 0;
  for (size_t i = 0; i < images.values.size(); ++i) {
    split_pixels += is_hole(images.values[i]) != is_hole(images.values[i - i % 3]);
  }
  CHECK(split_pixels == 0);
}

TEST_CASE("ampute refuses what it cannot do, and leaves the data alone") {
  Data table = mixed_table(200);
  CHECK_THROWS_WITH(ampute(table, {Mechanism::qmnar, 0.9}, kOneThread),
                    doctest::Contains("cannot hide 0.9"));
  CHECK_THROWS(ampute(table, {Mechanism::patches, 0.2}, kOneThread));
  CHECK_THROWS(ampute(table, {.rate = kHole}, kOneThread));
  CHECK_THROWS(ampute(table, {.rows = 0}, kOneThread));
  CHECK(table.values == mixed_table(200).values);

  Data no_rows = mixed_table(0);
  CHECK_THROWS_WITH(ampute(no_rows, {}, kOneThread), doctest::Contains("no observed cell"));
}

}  // namespace
}  // namespace fillnet::testing
