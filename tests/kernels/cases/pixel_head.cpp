#include "kernels/draw_cells.hpp"
#include "tests/kernels/cases/reference.hpp"
#include "tests/kernels/cases/trial.hpp"

namespace fillnet::testing {
namespace {

struct PixelOutputs {
  explicit PixelOutputs(Trial& t)
      : pixels(t.shape()),
        outputs(t.input({pixels.members, pixels.rows, 2 * pixels.cols}, Type::fp32,
                        t.uniform(-4, 4))) {}

  double z(At at) const { return outputs(at); }
  double t(At at) const { return outputs(at.member, at.row, pixels.cols + at.col); }

  Shape pixels;
  const Array& outputs;
};

double mean_loss(double z, double y) {
  const double mean = reference::logistic(z);
  return -y * std::log(mean) - (1 - y) * std::log(1 - mean);
}

double variance_loss(double t, double mean, double y) {
  const double share = reference::logistic(t);
  return share * mean * (1 - mean) - (y - mean) * (y - mean) * std::log(share);
}

void pixel_loss(Trial& t) {
  const PixelOutputs in(t);
  const Shape shape = in.pixels;
  const Array& targets = t.input(shape, Type::fp32, t.with_holes(t.uniform(0, 1), 0.6));
  const Array& gradients = t.output(in.outputs, Type::operand);
  const Array& sums = t.updated({1, 1, shape.all_rows()}, Type::fp32, t.uniform(0, 1));

  t.run(PixelLoss{{in.outputs}, targets, gradients, sums});

  // The mean in the variance's loss stays where it is when z moves.
  const auto loss = [&](At at, double z, double logit) -> double {
    if (std::isnan(targets(at))) return 0;
    const double mean = reference::logistic(in.z(at));
    return (mean_loss(z, targets(at)) + variance_loss(logit, mean, targets(at))) / shape.rows;
  };
  t.expect("gradients", gradients, [&](At at) {
    const At pixel{at.member, at.row, at.col % shape.cols};
    const auto moved = [&](double x) {
      return at.col == pixel.col ? loss(pixel, x, in.t(pixel)) : loss(pixel, in.z(pixel), x);
    };
    return reference::derivative(moved, in.outputs(at));
  });
  t.expect("row_losses", sums, [&](At at) {
    return sums(at) + reference::sum(shape.cols, [&](int col) {
             const At pixel{at.col / shape.rows, at.col % shape.rows, col};
             return loss(pixel, in.z(pixel), in.t(pixel));
           });
  });
}

// ../draws.cpp checks that this formula gives the mean and the variance that it should.
void draw_pixels(Trial& t) {
  constexpr int kRound = 1;
  const int together = t.size().members;
  const PixelOutputs in(t);
  const Array& turns = t.input(in.pixels, Type::int32, t.integers(4));
  const Array& shown = t.updated(in.pixels, Type::fp32, t.with_holes(t.uniform(0, 1), 0.5));

  t.run(DrawCells<PixelHead>{{in.outputs}, turns, kRound, t.random(), shown, together});

  const auto pixel = [&](At at) {
    if (turns(at) != kRound) return shown(at);
    const size_t index = static_cast<size_t>(at.row) * shown.stride() + at.col - at.col % together;
    const double noise = reference::normal(t.word(at.member, 2 * index));
    const double share = reference::logistic(in.t(at));
    const double r = 1.5708 * share - 0.1416 * std::pow(share, 2) - 0.4292 * std::pow(share, 3);
    return reference::logistic((in.z(at) + 1.702 * std::sqrt(r) * noise) / std::sqrt(1 - r));
  };
  t.expect("shown", shown, pixel, {.absolute = 2e-4, .holes = true});  // 1 - r loses digits
}

const Cases kPixelHeadCases{
    {"pixel_loss", pixel_loss},
    {"draw_cells/pixels", draw_pixels},
};

}  // namespace
}  // namespace fillnet::testing
