#include "apps/train_imputelm/protocol.hpp"

#include <fmt/format.h>

#include "missingness/by_place.hpp"

namespace fillnet {
namespace {

struct AtLevel {
  double level, value;
};

constexpr AtLevel kMarOffsets[] = {{0.1, 0.15}, {0.2, 0.05}, {0.3, 0}, {0.5, -0.15}, {0.7, -0.25}};
constexpr AtLevel kQmnarColumnShares[] = {{0.1, 0.4}, {0.2, 0.7}, {0.3, 1}};

double interpolate(std::span<const AtLevel> table, double level) {
  for (size_t i = 1; i < table.size(); ++i) {
    const auto [low, high] = std::pair(table[i - 1], table[i]);
    if (level < low.level || level > high.level) continue;
    return std::lerp(low.value, high.value, (level - low.level) / (high.level - low.level));
  }
  throw std::runtime_error(fmt::format("this mechanism takes a level from {} to {}",
                                       table.front().level, table.back().level));
}

// The thesis's were set by hand. Longer training made its patches worse.
int imputer_epochs(const Experiment& experiment) {
  const Mechanism mechanism = experiment.mechanism;
  if (experiment.method != "vae") {
    return mechanism == Mechanism::patch || mechanism == Mechanism::patches ? 1 : 10;
  }
  const bool mild_qmnar = mechanism == Mechanism::qmnar && experiment.level < 0.15;
  return mechanism == Mechanism::mcar || mild_qmnar ? 4 : 1;
}

}  // namespace

Strength thesis_strength(Mechanism mechanism, double level, const ImageShape& image) {
  constexpr int kPatchArea = PlaceSimulator::kPatchSide * PlaceSimulator::kPatchSide;
  const double cells = image.pixels();
  const int side = std::min(image.height, image.width);
  switch (mechanism) {
    case Mechanism::mar:
    case Mechanism::mnar: return {-interpolate(kMarOffsets, level)};
    case Mechanism::qmnar: return {std::floor(interpolate(kQmnarColumnShares, level) * cells)};
    case Mechanism::patches: return {std::max(std::floor(level * cells / kPatchArea), 1.), true};
    case Mechanism::square: return {side - std::round(side * std::sqrt(1 - level))};
    default: return {std::floor(level * cells), true};
  }
}

Recipe thesis_recipe(const Experiment& experiment) {
  Recipe recipe;
  for (auto* widths :
       {&recipe.encoder, &recipe.predictor, &recipe.adae, &recipe.dae, &recipe.vae}) {
    for (int& width : *widths) width = divide_up(width * experiment.width, Experiment{}.width);
  }
  if (experiment.code) recipe.encoder.back() = *experiment.code;
  if (experiment.code == 0) recipe.encoder.clear();
  if (experiment.zero_placeholder) recipe.placeholder = Distribution::constant(0);
  recipe.predictor_kind = experiment.predictor;
  recipe.kl_weight = experiment.kl_weight;
  recipe.corruption = static_cast<float>(experiment.level);  // whatever share is really hidden

  const int epochs = experiment.settings.epochs;
  recipe.mask_schedule = {.epochs = experiment.mask_epochs, .stops_early = false};
  recipe.imputer_schedule = {.epochs = epochs > 0 ? epochs : imputer_epochs(experiment),
                             .stops_early = false};
  return recipe;
}

}  // namespace fillnet
