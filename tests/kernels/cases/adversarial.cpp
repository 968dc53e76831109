#include "kernels/adversarial.hpp"

#include "tests/kernels/cases/reference.hpp"
#include "tests/kernels/cases/trial.hpp"

namespace fillnet::testing {
namespace {

constexpr float kWeight = 3;

Case verdict_case(const char* name, Contest contest, bool wants_real, double (*loss)(double)) {
  const auto body = [=](Trial& t) {
    const Shape pairs{t.shape().members, t.shape().rows, 2};
    const Shape shape{pairs.members, 2 * pairs.rows, 1};
    const Array& verdicts = t.input(shape, Type::fp32, t.uniform(-2, 2));
    const Array& row_weights = t.input(pairs, Type::fp32, t.uniform(0, 1));
    const Array& gradients = t.output(shape, Type::operand);
    const Array& sums = t.updated({1, 1, shape.all_rows()}, Type::fp32, t.uniform(0, 1));

    t.run(VerdictLoss{verdicts, contest, wants_real, kWeight, row_weights, gradients, sums});

    const auto scale = [&](At at) {
      return kWeight * row_weights(at.member, at.row / 2, at.row % 2) / shape.rows;
    };
    t.expect("gradients", gradients,
             [&](At at) { return scale(at) * reference::derivative(loss, verdicts(at)); });
    t.expect("row_losses", sums, [&](At at) {
      const At row{at.col / shape.rows, at.col % shape.rows, 0};
      return sums(at) + scale(row) * loss(verdicts(row));
    });
  };
  return {name, body, Kind::latency, contest == Contest::least_squares && wants_real};
}

void slope_penalty(Trial& t) {
  constexpr float kTarget = 0.75f;
  const Array& slopes = t.input(t.shape(), Type::fp32, t.uniform(-1, 1));
  const Array& gradients = t.output(t.shape(), Type::operand);

  t.run(SlopePenalty{slopes, kTarget, kWeight, gradients});

  t.expect("gradients", gradients, [&](At at) {
    const double others = reference::sum(slopes.cols, [&](int col) {
      return col == at.col ? 0 : std::pow(slopes(at.member, at.row, col), 2);
    });
    const auto penalty = [&](double x) {
      return kWeight * std::pow(std::sqrt(others + x * x) - kTarget, 2) / slopes.rows;
    };
    return reference::derivative(penalty, slopes(at));
  });
}

const Cases kAdversarialCases{
    verdict_case("verdict_loss", Contest::least_squares, true,
                 [](double d) { return (d - 1) * (d - 1); }),
    verdict_case("verdict_loss_fake", Contest::least_squares, false,
                 [](double d) { return d * d; }),
    verdict_case("verdict_loss_wasserstein", Contest::wasserstein, true,
                 [](double d) { return -d; }),
    verdict_case("verdict_loss_wasserstein_fake", Contest::wasserstein, false,
                 [](double d) { return d; }),
    {"slope_penalty", slope_penalty},
};

}  // namespace
}  // namespace fillnet::testing
