#include "kernels/hide_cells.hpp"

#include "tests/kernels/cases/batch_order.hpp"
#include "tests/kernels/cases/reference.hpp"

namespace fillnet::testing {
namespace {

enum class Pattern { none, donors, chances };

template <Pattern kPattern, int kChannels>
void hide_cells(Trial& t) {
  constexpr uint64_t kChoiceSeed = 7;
  const Shape shape{t.shape().members, t.shape().rows, round_up(t.shape().cols, kChannels)};
  const Array& data =
      t.input({1, shape.rows + 2, shape.cols}, Type::fp32, t.with_holes(t.uniform(-1, 1), 0.3));
  const BatchOrder order(t, data.rows);
  const Values donors = t.integers(data.rows);
  const Values chances = [sixty_fourths = t.integers(65)](At at) { return sixty_fourths(at) / 64; };
  const Array& shown = t.output(shape, Type::fp32);
  const Array& targets = t.output(shape, Type::fp32);
  Hiding hiding{.like_the_data = kPattern == Pattern::none ? 0 : 0.625f,
                .least_rate = 0.125f,
                .most_rate = 0.625f,
                .channels = kChannels};
  if (kPattern == Pattern::donors) hiding.donors = t.input({1, 1, 11}, Type::int32, donors);
  if (kPattern == Pattern::chances) hiding.keep_chances = t.input(data, Type::fp32, chances);

  t.run(HideCells{data, order.rows(), hiding, {kChoiceSeed}, t.random(), shown, targets});

  const auto keep_chance = [&](At at) -> double {
    const reference::Words choices = reference::philox(
        {static_cast<uint32_t>(at.row), static_cast<uint32_t>(at.member), 0, 0}, kChoiceSeed);
    if (reference::uniform(choices[0]) >= hiding.like_the_data) {
      return 1 - std::lerp(hiding.least_rate, hiding.most_rate, reference::uniform(choices[1]));
    }
    if (kPattern == Pattern::chances) return chances({0, order.source(at), at.col});
    const double donor = donors({0, 0, static_cast<int>(choices[2] % hiding.donors.cols)});
    return std::isnan(data(0, static_cast<int>(donor), at.col)) ? 0 : 1;
  };
  const auto cell_if = [&](At at, bool kept) -> double {
    const uint32_t word = t.word(shape, {at.member, at.row, at.col / kChannels * kChannels});
    return (reference::uniform(word) < keep_chance(at)) == kept ? data(0, order.source(at), at.col)
                                                                : NAN;
  };
  t.expect(
      "shown", shown, [&](At at) { return cell_if(at, true); }, kExactOrHole);
  t.expect(
      "targets", targets, [&](At at) { return cell_if(at, false); }, kExactOrHole);
}

const Cases kHideCases{
    {"hide_cells/random", hide_cells<Pattern::none, 1>, Kind::memory, false},
    {"hide_cells/donors", hide_cells<Pattern::donors, 1>},
    {"hide_cells/donors+channels", hide_cells<Pattern::donors, 3>},
    {"hide_cells/learned+channels", hide_cells<Pattern::chances, 2>, Kind::memory, false},
};

}  // namespace
}  // namespace fillnet::testing
