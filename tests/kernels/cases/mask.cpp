#include "kernels/mask.hpp"

#include "tests/kernels/cases/reference.hpp"
#include "tests/kernels/cases/trial.hpp"

namespace fillnet::testing {
namespace {

template <bool kLearned>
void sample_masks(Trial& t) {
  constexpr float kLeast = 0.25f;
  const Array& mask = t.output(t.shape(), Type::fp32);
  const Values sixty_fourths = t.integers(65);  // 1 - chance is exact, so no draw is a near tie
  const auto chance = [&](At at) { return kLearned ? sixty_fourths(at) / 64 : 1; };
  Matrix<const float> chances;
  if (kLearned) chances = t.input(t.shape(), Type::fp32, chance);

  t.run(SampleMask{chances, kLeast, t.random(), mask});

  const auto is_observed = [&](At at) {
    return reference::uniform(t.word(mask, at)) > std::max<double>(1 - chance(at), kLeast);
  };
  t.expect("mask", mask, is_observed, kExact);
}

void corrupt(Trial& t, Distribution placeholder, bool one_hot) {
  const Shape shape = t.shape();
  const int cells = one_hot ? divide_up(shape.cols, 3) : shape.cols;
  const Array& values = t.input(shape, Type::fp32, t.uniform(-1, 1));
  const Array& mask = t.input({shape.members, shape.rows, cells}, Type::fp32, t.integers(2));
  const Array& cell_of = t.input({1, 1, shape.cols}, Type::int32, t.integers(cells));
  const Array& corrupted = t.output(shape, Type::operand);
  Matrix<const int> cell_of_feature;
  if (one_hot) cell_of_feature = cell_of;

  t.run(Corrupt{values, mask, cell_of_feature, placeholder, t.random(), corrupted});

  t.expect("corrupted", corrupted, [&](At at) {
    const int cell = one_hot ? static_cast<int>(cell_of(0, 0, at.col)) : at.col;
    if (mask(at.member, at.row, cell) == 1) return values(at);
    return reference::draw(placeholder, t.word(shape, at));
  });
}

const Cases kMaskCases{
    {"sample_mask/learned", sample_masks<true>},
    {"sample_mask/random", sample_masks<false>},
    {"corrupt/constant", [](Trial& t) { corrupt(t, Distribution::constant(-2), false); }},
    {"corrupt/noise+one_hot", [](Trial& t) { corrupt(t, Distribution::uniform(2, 3), true); }},
};

}  // namespace
}  // namespace fillnet::testing
