#include "kernels/layer_norm.hpp"

#include "tests/kernels/cases/reference.hpp"
#include "tests/kernels/cases/trial.hpp"

namespace fillnet::testing {
namespace {

// Sums over a row, from which its normalisation follows when one element is moved.
struct RowSums {
  double count = 0, x = 0, xx = 0;
  double dy = 0, dy_x = 0;

  void add(double value, double gradient = 0, double times = 1) {
    count += times;
    x += times * value;
    xx += times * value * value;
    dy += times * gradient;
    dy_x += times * gradient * value;
  }

  double mean() const { return x / count; }
  double spread() const { return std::sqrt(xx / count - mean() * mean() + 1e-5); }
  double normalised(double value) const { return (value - mean()) / spread(); }
  double loss() const { return (dy_x - dy * mean()) / spread(); }  // the sum of dy y
};

void layer_norm(Trial& t) {
  const Shape shape = t.shape();
  // So far from zero that a variance from the sum of squares would be lost in fp32.
  const Array& x = t.input(shape, Type::fp32, t.uniform(97, 103));
  const Array& y = t.output(shape, Type::operand);
  const Array& r = t.output({1, 1, shape.all_rows()}, Type::fp32);

  t.run(LayerNorm{x, y, r});

  std::vector<RowSums> rows(shape.all_rows());
  for_each_element(shape, [&](At at) { rows[row_of(shape, at)].add(x(at)); });
  t.expect("output", y, [&](At at) { return rows[row_of(shape, at)].normalised(x(at)); },
           {.absolute = 1e-4});
  t.expect("inverse_spreads", r, [&](At at) { return 1 / rows[at.col].spread(); });
}

template <bool kAdd>
void layer_norm_backward(Trial& t) {
  const Shape shape = t.shape();
  const Values x = t.uniform(-2, 4);
  const Array& dy = t.input(shape, Type::operand, t.uniform(-1, 1));
  std::vector<RowSums> rows(shape.all_rows());
  for_each_element(shape, [&](At at) { rows[row_of(shape, at)].add(x(at), dy(at)); });
  const Array& y = t.input(shape, Type::operand,
                           [&](At at) { return rows[row_of(shape, at)].normalised(x(at)); });
  const Array& r = t.input({1, 1, shape.all_rows()}, Type::fp32,
                           [&](At at) { return 1 / rows[at.col].spread(); });
  const Array& dx =
      kAdd ? t.updated(shape, Type::fp32, t.uniform(-1, 1)) : t.output(shape, Type::fp32);
  const Array& rounded = t.output(shape, Type::operand);

  t.run(LayerNormBackward{y, dy, r, kAdd, dx, rounded});

  const auto gradient = [&](At at) {
    const auto loss = [&](double moved) {
      RowSums row = rows[row_of(shape, at)];
      row.add(x(at), dy(at), -1);
      row.add(moved, dy(at));
      return row.loss();
    };
    return (kAdd ? dx(at) : 0) + reference::derivative(loss, x(at), 1e-4);
  };
  // The kernel has only the rounded y to work from.
  t.expect("gradient", dx, gradient, {.absolute = y.is_bf16() ? 2e-2 : 1e-5});
  t.expect(
      "rounded", rounded, [&](At at) { return dx.now(at); }, kExact);
}

const Cases kLayerNormCases{
    {"layer_norm", layer_norm},
    {"layer_norm_backward", layer_norm_backward<false>, Kind::memory, false},
    {"layer_norm_backward/added", layer_norm_backward<true>},
};

}  // namespace
}  // namespace fillnet::testing
