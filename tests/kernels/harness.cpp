// The table proves nothing unless its references are right and its comparisons can fail.
#include <doctest/doctest.h>

#include "kernels/fill.hpp"
#include "tests/kernels/cases/reference.hpp"
#include "tests/kernels/cases/trial.hpp"

namespace fillnet::testing {
namespace {

// The known answers are those published with Random123, in kat_vectors.
TEST_CASE("the reference Philox gives the published answers") {
  using reference::Words;
  CHECK(reference::philox({0, 0, 0, 0}, 0) ==
        Words{0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8});
  CHECK(reference::philox({~0u, ~0u, ~0u, ~0u}, ~uint64_t{0}) ==
        Words{0x408f276d, 0x41c83b0e, 0xa20bc7c6, 0x6d5451fd});
  CHECK(reference::philox({0x243f6a88, 0x85a308d3, 0x13198a2e, 0x03707344}, 0x299f31d0a4093822) ==
        Words{0xd16cfe09, 0x94fdcceb, 0x5001e420, 0x24126ea1});
}

TEST_CASE("a trial notices what a kernel got wrong") {
  Stream stream({Device::cpu, Precision::fp32, 1});
  Trial trial(stream, {{1, 2, 3}}, {});
  const Array& output = trial.output(trial.shape(), Type::fp32);
  const auto fill = [&](const Array& array, int rows) {
    trial.run(FillRandom{Distribution::constant(1), {}, Operand(array).with_rows(rows)});
  };
  const auto expect = [&](double value) {
    trial.expect("output", output, [=](At) { return value; });
  };

  SUBCASE("a wrong value") {
    fill(output, 2);
    CHECK_THROWS(trial.finish());
    CHECK_NOTHROW(expect(1));
    CHECK_THROWS(expect(1.0001));
    CHECK_THROWS(expect(NAN));
    CHECK_THROWS(expect(INFINITY));
  }
  SUBCASE("a row left out") {
    fill(output, 1);
    CHECK_THROWS_WITH(expect(1), doctest::Contains("nan"));
  }
  SUBCASE("a hole left unwritten") {
    fill(output, 1);
    const auto hole_below = [](At at) { return at.row == 0 ? 1 : NAN; };
    CHECK_THROWS(trial.expect("output", output, hole_below, kExactOrHole));
  }
  SUBCASE("a row too many") { CHECK_THROWS_WITH(fill(output, 3), doctest::Contains("outside")); }
  SUBCASE("a changed input") {
    const Array& input = trial.input(trial.shape(), Type::fp32, trial.uniform(2, 3));
    CHECK_THROWS_WITH(fill(input, 2), doctest::Contains("an input"));
  }
}

TEST_CASE("normal draws are accurate far into both tails") {
  for (const uint32_t word : {0u, 1u << 9, 1u << 16, 1u << 24, 1u << 31, ~0u << 16, ~0u}) {
    CHECK(to_normal(word) == doctest::Approx(reference::normal(word)).epsilon(1e-5));
  }
}

TEST_CASE("bf16 rounds ties to even, and keeps NaN and infinity") {
  CHECK(static_cast<float>(Bf16(1 + 0x1p-8f)) == 1);
  CHECK(static_cast<float>(Bf16(1 + 3 * 0x1p-8f)) == 1 + 0x1p-6f);
  CHECK(std::isnan(static_cast<float>(Bf16(from_bits(0x7fffffff)))));
  CHECK(std::isinf(static_cast<float>(Bf16(INFINITY))));
}

}  // namespace
}  // namespace fillnet::testing
