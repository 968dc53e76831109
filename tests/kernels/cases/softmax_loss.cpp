#include "kernels/softmax_loss.hpp"

#include "tests/kernels/cases/reference.hpp"
#include "tests/kernels/cases/trial.hpp"

namespace fillnet::testing {
namespace {

// The logits are far enough from zero to overflow a plain fp32 exp.
void softmax_loss(Trial& t) {
  const Shape shape = t.shape();
  const Values classes = t.integers(shape.cols);
  const auto label = [&](At at) { return static_cast<int>(classes({at.member, at.row, 0})); };
  const Array& z = t.input(shape, Type::fp32, t.uniform(100, 106));
  const Array& y = t.input(shape, Type::fp32, [&](At at) { return at.col == label(at); });
  const Array& gradients = t.output(shape, Type::operand);
  const Array& sums = t.updated({1, 1, shape.all_rows()}, Type::fp32, t.uniform(0, 1e-3));

  t.run(SoftmaxLoss{z, y, gradients, sums});

  std::vector<double> totals(shape.all_rows());
  const auto total = [&](At at) -> double& { return totals[row_of(shape, at)]; };
  for_each_element(shape, [&](At at) { total(at) += std::exp(z(at)); });

  // The loss of a row in which this element's logit is x.
  const auto loss = [&](At at, double x) {
    const double chosen = at.col == label(at) ? x : z(at.member, at.row, label(at));
    return (std::log(total(at) - std::exp(z(at)) + std::exp(x)) - chosen) / shape.rows;
  };
  t.expect("gradients", gradients, [&](At at) {
    return reference::derivative([&](double x) { return loss(at, x); }, z(at));
  });
  t.expect("row_losses", sums, [&](At at) {
    const At first{at.col / shape.rows, at.col % shape.rows, 0};
    return sums(at) + loss(first, z(first));
  });
}

const Cases kSoftmaxLossCases{{"softmax_loss", softmax_loss}};

}  // namespace
}  // namespace fillnet::testing
