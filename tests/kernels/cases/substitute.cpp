#include "kernels/substitute.hpp"

#include "kernels/spread_mask.hpp"
#include "tests/kernels/cases/reference.hpp"
#include "tests/kernels/cases/trial.hpp"

namespace fillnet::testing {
namespace {

constexpr float kPlaceholder = 0.5f;

void substitute_repeated(Trial& t) {
  constexpr int kRepeats = 3;
  const Shape few{t.shape().members, divide_up(t.shape().rows, kRepeats), t.shape().cols};
  const Shape many{few.members, few.rows * kRepeats, few.cols};
  const Array& kept = t.input(few, Type::fp32, t.uniform(-1, 1));
  const Array& mask = t.input(few, Type::fp32, t.uniform(0, 1));
  const Array& substitutes = t.input(many, Type::fp32, t.uniform(-1, 1));
  const Array& output = t.output(many, Type::operand);

  t.run(Substitute{.kept = kept, .mask = mask, .substitutes = substitutes, .output = output});

  t.expect("output", output, [&](At at) {
    const At shared{at.member, at.row / kRepeats, at.col};
    return std::lerp(substitutes(at), kept(shared), mask(shared));
  });
}

void substitute_constants_in_place(Trial& t) {
  const Array& weights =
      t.input({t.shape().members, t.shape().rows, 1}, Type::fp32, t.uniform(0, 1));
  const Array& sums = t.updated(t.shape(), Type::fp32, t.uniform(-1, 1));

  t.run(Substitute{.mask = weights, .placeholder = kPlaceholder, .added = sums, .output = sums});

  t.expect("output", sums,
           [&](At at) { return sums(at) + (1 - weights(at.member, at.row, 0)) * kPlaceholder; });
}

// Every other cell has two features.
int first_feature(int cell) { return cell + cell / 2; }
int cell_of(int feature) { return feature / 3 * 2 + std::min(feature % 3, 1); }
Shape features_of(Shape cells) { return {cells.members, cells.rows, first_feature(cells.cols)}; }
double mask_of(double chance) { return std::clamp(1.2 * chance - 0.1, 0., 1.); }

// In twentieths, so that none is near a corner of the clamp.
const Array& chances_for(Trial& t) {
  return t.input(t.shape(), Type::fp32, [steps = t.integers(21)](At at) { return steps(at) / 20; });
}

void spread_mask(Trial& t) {
  const Shape features = features_of(t.shape());
  const Array& chances = chances_for(t);
  const Array& cells =
      t.input({1, 1, features.cols}, Type::int32, [](At at) { return cell_of(at.col); });
  const Array& mask = t.output(features, Type::fp32);

  t.run(SpreadMask{chances, cells, mask});

  t.expect("mask", mask,
           [&](At at) { return mask_of(chances(at.member, at.row, cell_of(at.col))); });
}

void spread_mask_backward(Trial& t) {
  constexpr float kWeight = 0.25f;
  const Shape features = features_of(t.shape());
  const Array& chances = chances_for(t);
  const Array& firsts =
      t.input({1, 1, chances.cols + 1}, Type::int32, [](At at) { return first_feature(at.col); });
  const Array& of_mask = t.input(features, Type::fp32, t.uniform(-1, 1));
  const Array& of_masked = t.input(features, Type::fp32, t.uniform(-1, 1));
  const Array& values = t.input(features, Type::fp32, t.uniform(0, 1));
  const Array& gradients = t.output(t.shape(), Type::operand);

  t.run(SpreadMaskBackward{chances, firsts, of_mask, of_masked, kWeight, values, kPlaceholder,
                           gradients});

  t.expect("gradients", gradients, [&](At at) {
    const auto loss = [&](double chance) {
      return reference::sum(1 + at.col % 2, [&](int i) {
        const At feature{at.member, at.row, first_feature(at.col) + i};
        const double masked = std::lerp(double{kPlaceholder}, values(feature), mask_of(chance));
        return of_mask(feature) * mask_of(chance) + kWeight * of_masked(feature) * masked;
      });
    };
    return reference::derivative(loss, chances(at));
  });
}

const Cases kSubstituteCases{
    {"substitute", substitute_repeated},
    {"substitute_in_place", substitute_constants_in_place, Kind::memory, false},
    {"spread_mask", spread_mask},
    {"spread_mask_backward", spread_mask_backward},
};

}  // namespace
}  // namespace fillnet::testing
