#include "kernels/latent.hpp"

#include "tests/kernels/cases/reference.hpp"
#include "tests/kernels/cases/trial.hpp"

namespace fillnet::testing {
namespace {

constexpr float kKlWeight = 0.25f;

double code_of(double mean, double log_variance, double noise) {
  return mean + std::sqrt(std::exp(log_variance)) * noise;
}

double kl_of(double mean, double log_variance) {
  return -(1 + log_variance - mean * mean - std::exp(log_variance)) / 2;
}

struct Bottleneck {
  explicit Bottleneck(Trial& t)
      : shape(t.shape()),
        moments(t.input({shape.members, shape.rows, 2 * shape.cols}, Type::fp32, t.uniform(-2, 2))),
        noise(t.input(shape, Type::fp32, t.uniform(-3, 3))) {}

  double log_variance(At at) const { return moments(at.member, at.row, shape.cols + at.col); }

  Shape shape;
  const Array& moments;
  const Array& noise;
};

void draw_code(Trial& t) {
  const Bottleneck in(t);
  const Array& code = t.output(in.shape, Type::operand);
  const Array& sums = t.updated({1, 1, in.shape.all_rows()}, Type::fp32, t.uniform(0, 1));

  t.run(DrawCode{in.moments, in.noise, kKlWeight, code, sums});

  t.expect("code", code,
           [&](At at) { return code_of(in.moments(at), in.log_variance(at), in.noise(at)); });
  t.expect("row_losses", sums, [&](At at) {
    return sums(at) + kKlWeight * reference::sum(in.shape.cols, [&](int col) {
                        const At cell{at.col / in.shape.rows, at.col % in.shape.rows, col};
                        return kl_of(in.moments(cell), in.log_variance(cell));
                      });
  });
}

void draw_code_backward(Trial& t) {
  const Bottleneck in(t);
  const Array& code_gradients = t.input(in.shape, Type::operand, t.uniform(-1, 1));
  const Array& gradients = t.output(in.moments, Type::operand);

  t.run(DrawCodeBackward{in.moments, in.noise, kKlWeight, code_gradients, gradients});

  const auto gradient = [&](At at) {
    const At cell{at.member, at.row, at.col % in.shape.cols};
    const auto loss = [&](double x) {
      const double mean = at.col == cell.col ? x : in.moments(cell);
      const double log_variance = at.col == cell.col ? in.log_variance(cell) : x;
      return code_gradients(cell) * code_of(mean, log_variance, in.noise(cell)) +
             kKlWeight * kl_of(mean, log_variance);
    };
    return reference::derivative(loss, in.moments(at));
  };
  t.expect("moment_gradients", gradients, gradient);
}

const Cases kLatentCases{
    {"draw_code", draw_code},
    {"draw_code_backward", draw_code_backward},
};

}  // namespace
}  // namespace fillnet::testing
