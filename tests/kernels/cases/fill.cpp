#include "kernels/fill.hpp"

#include "tests/kernels/cases/reference.hpp"
#include "tests/kernels/cases/trial.hpp"

namespace fillnet::testing {
namespace {

void fill_random(Trial& t, Distribution distribution) {
  const Array& output = t.output(t.shape(), Type::operand);

  t.run(FillRandom{distribution, t.random(), output});

  t.expect("output", output,
           [&](At at) { return reference::draw(distribution, t.word(output, at)); });
}

template <Type kFrom, Type kTo>
void convert(Trial& t) {
  const Array& input = t.input(t.shape(), kFrom, t.uniform(-100, 100));
  const Array& output = t.output(t.shape(), kTo);

  t.run(Convert{input, output});

  t.expect("output", output, std::cref(input), kExact);
}

void average(Trial& t) {
  const Array& values = t.input(t.shape(), Type::fp32, t.uniform(-1, 1));
  const Array& average = t.updated(t.shape(), Type::fp32, t.uniform(-1, 1));

  t.run(Average{values, 0.25f, average});

  t.expect("average", average, [&](At at) { return 0.25 * values(at) + 0.75 * average(at); });
}

const Cases kFillCases{
    {"fill_random/constant", [](Trial& t) { fill_random(t, Distribution::constant(0.5f)); },
     Kind::memory, false},
    {"fill_random/uniform", [](Trial& t) { fill_random(t, Distribution::uniform(-1, 2)); }},
    {"fill_random/normal", [](Trial& t) { fill_random(t, Distribution::normal(1, 0.5f)); }},
    {"average", average},
    {"convert/copy", convert<Type::fp32, Type::fp32>},
    {"convert/to_bf16", convert<Type::fp32, Type::bf16>},
    {"convert/from_bf16", convert<Type::bf16, Type::fp32>, Kind::memory, false},
};

}  // namespace
}  // namespace fillnet::testing
