#include "kernels/loss.hpp"

#include "tests/kernels/cases/reference.hpp"
#include "tests/kernels/cases/trial.hpp"

namespace fillnet::testing {
namespace {

double squared_error(double z, double y) { return std::pow(z - y, 2); }

double cross_entropy(double z, double y) {
  return y * std::log1p(std::exp(-z)) + (1 - y) * std::log1p(std::exp(z));
}

template <class Kernel, double (*loss)(double, double), int kLargest>
void mean_loss(Trial& t) {
  const Shape shape = t.shape();
  const Array& z = t.input(shape, Type::fp32, t.uniform(-kLargest, kLargest));
  const Array& y = t.input(shape, Type::fp32, t.uniform(0, 1));
  const Array& gradients = t.output(shape, Type::operand);
  const Array& sums = t.updated({1, 1, shape.all_rows()}, Type::fp32, t.uniform(0, 1e-3));

  t.run(Kernel{z, y, 1.5f, gradients, sums});

  const double scale = 1.5 / shape.rows / shape.cols;
  const auto gradient = [&](At at) {
    return scale * reference::derivative([&](double x) { return loss(x, y(at)); }, z(at));
  };
  t.expect("gradients", gradients, gradient, {.absolute = 1e-6 * scale});
  t.expect("row_losses", sums,
           [&](At at) {
             return sums(at) + scale * reference::sum(shape.cols, [&](int col) {
                                 const At cell{at.col / shape.rows, at.col % shape.rows, col};
                                 return loss(z(cell), y(cell));
                               });
           },
           {.absolute = 1e-6 * scale});
}

const Cases kLossCases{
    {"mse", mean_loss<Mse, squared_error, 2>},
    {"sigmoid_bce", mean_loss<SigmoidBce, cross_entropy, 6>},
    {"sigmoid_bce/saturated", mean_loss<SigmoidBce, cross_entropy, 200>, Kind::memory, false},
};

}  // namespace
}  // namespace fillnet::testing
