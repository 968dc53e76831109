#include "kernels/batch.hpp"

#include <algorithm>

#include "kernels/shuffle.hpp"
#include "tests/kernels/cases/batch_order.hpp"
#include "tests/kernels/cases/reference.hpp"
#include "tests/kernels/cases/trial.hpp"

namespace fillnet::testing {
namespace {

void gather(Trial& t) {
  const Shape shape = t.shape();
  const Array& data = t.input({1, shape.rows + 2, shape.cols}, Type::fp32, t.uniform(-1, 1));
  const BatchOrder order(t, data.rows);
  const Array& batch = t.output(shape, Type::fp32);

  t.run(Gather{data, order.rows(), batch});

  t.expect(
      "batch", batch, [&](At at) { return data(0, order.source(at), at.col); }, kExact);
}

void tick(Trial& t) {
  const Array& steps = t.updated({1, 1, t.shape().members}, Type::int32, t.integers(1000));

  t.run(Tick{steps, steps.cols});

  t.expect(
      "steps", steps, [&](At at) { return steps(at) + 1; }, kExact);
}

// The size's rows are the copies of the list.
void shuffle(Trial& t) {
  const Shape shape = t.shape();
  const Array& list = t.input({shape.members, 1, shape.cols}, Type::int32, t.integers(1 << 20));
  const Array& order = t.output({shape.members, 1, shape.rows * shape.cols}, Type::int32);

  t.run(Shuffle{list, t.random(), order});

  // Sorting pairs of a key and a place leaves ties in order.
  std::vector<std::pair<uint32_t, int>> sorted;
  for_each_element(shape, [&](At at) {
    sorted.emplace_back(t.word(at.member, at.row * shape.cols + at.col), at.col);
    if (at.col == shape.cols - 1) std::sort(sorted.end() - shape.cols, sorted.end());
  });
  const auto element = [&](At at) {
    return list(at.member, 0, sorted[at.member * order.cols + at.col].second);
  };
  t.expect("order", order, element, kExact);
}

const Cases kBatchCases{
    {"gather", gather},
    {"tick", tick, Kind::latency},
    {"shuffle", shuffle, Kind::sort},
};

}  // namespace
}  // namespace fillnet::testing
