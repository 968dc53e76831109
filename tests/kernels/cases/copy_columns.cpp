#include "kernels/copy_columns.hpp"

#include "tests/kernels/cases/trial.hpp"

namespace fillnet::testing {
namespace {

void copy_columns(Trial& t) {
  constexpr int kFrom = 1;
  constexpr int kTo = 3;
  const auto [members, rows, count] = t.shape();
  const Array& input = t.input({members, rows, count + 2}, Type::fp32, t.uniform(-1, 1));
  const Array& output = t.updated({members, rows, count + 5}, Type::operand, t.uniform(2, 3));

  t.run(CopyColumns{input, kFrom, output, kTo, count});

  t.expect("output", output, [&](At at) {
    const bool copied = at.col >= kTo && at.col < kTo + t.shape().cols;
    return copied ? input(at.member, at.row, at.col - kTo + kFrom) : output(at);
  });
}

const Cases kCopyColumnsCases{{"copy_columns", copy_columns, Kind::memory, false}};

}  // namespace
}  // namespace fillnet::testing
