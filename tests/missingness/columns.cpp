#include "missingness/columns.hpp"

#include <doctest/doctest.h>

namespace fillnet::testing {
namespace {

TEST_CASE("typical values are the same in pieces, and keep the last digits of huge numbers") {
  constexpr double kHuge = 9e15;
  const Schema schema{{0, 3, 0}};
  TypicalValues typical(schema);
  for (int piece = 0; piece < 1000; ++piece) {
    typical.add({schema, {kHuge + 1, 2, kHole, kHuge + 5, 0, kHole, kHole, 2, kHole}});
  }
  CHECK(typical.take() == std::vector<double>{kHuge + 3, 2, 0});
}

}  // namespace
}  // namespace fillnet::testing
