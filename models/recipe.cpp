#include "models/recipe.hpp"

#include <algorithm>

#include "models/rows.hpp"

namespace fillnet {
namespace {

Schedule choose_schedule(bool images, const Settings& settings) {
  Schedule schedule = images ? Schedule{.least_steps = 1000, .most_steps = 20'000}
                             : Schedule{.batch = 128,
                                        .epochs = 100,
                                        .least_steps = 1000,
                                        .most_steps = 8000,
                                        .learning_rate = 2e-3f,
                                        .decays = true};
  for (int* length : {&schedule.epochs, &schedule.least_steps, &schedule.most_steps}) {
    if (settings.effort == Effort::fast) *length /= 3;
    if (settings.effort == Effort::best) *length *= 3;
  }
  if (settings.batch > 0) schedule.batch = settings.batch;
  schedule.batch = settings.own_batch(schedule.batch);
  schedule.ranks = settings.ranks;
  if (settings.learning_rate > 0) schedule.learning_rate = settings.learning_rate;
  if (settings.epochs > 0 || settings.steps > 0) {
    schedule.epochs = settings.epochs;
    schedule.least_steps = std::max(settings.steps, 1);
    schedule.most_steps = settings.steps > 0 ? settings.steps : Schedule{}.most_steps;
    schedule.stops_early = false;
  }
  return schedule;
}

}  // namespace

int Schedule::steps_for(size_t rows) const {
  const double steps = std::ceil(static_cast<double>(rows) * epochs / (batch * ranks));
  return static_cast<int>(std::clamp<double>(steps, least_steps, most_steps));
}

Stage Schedule::stage(const std::string& name, const std::vector<Parameters*>& networks,
                      const RowSplit& rows, std::function<void(const Step&)> step) const {
  const int steps = steps_for(rows.training.size());
  const AdamSettings adam{.learning_rate = learning_rate, .decay_steps = decays ? steps : 0};
  std::vector<Learner> learners;
  learners.reserve(networks.size());
  for (Parameters* parameters : networks) learners.push_back({parameters, adam});
  return {.name = name,
          .learners = learners,
          .step = std::move(step),
          .training_rows = {rows.training},
          .validation_rows = stops_early ? RowLists{rows.validation} : RowLists{},
          .validations = 10,
          .patience = 3,
          .batch = batch,
          .steps = steps};
}

Recipe choose_recipe(const Data& data, int features, const Settings& settings) {
  const bool images = data.schema.image.has_value();
  Recipe recipe;

  // The thesis's proportions: on its 784 pixels these are its widths.
  int width = std::clamp(round_up(features * (images ? 3 : 8), 32), 128, images ? 2000 : 512);
  if (!settings.hidden.empty()) width = settings.hidden[0];
  recipe.encoder = {width, std::max(width * 7 / 20, 1)};
  recipe.predictor.assign(images ? 3 : 2, width);
  recipe.adae.assign(images ? 5 : 3, width);
  recipe.dae.assign(3, width);
  recipe.vae = {width};
  if (!settings.hidden.empty()) recipe.adae = recipe.dae = recipe.vae = settings.hidden;
  recipe.vae.push_back(divide_up(width, 4));

  // The thesis's VAE has no KL term and never meets a hole in training, so it fills them badly.
  recipe.kl_weight = images ? 0.02f : 0.1f;
  recipe.vae_denoises = true;

  recipe.mask_schedule = recipe.imputer_schedule = choose_schedule(images, settings);
  recipe.held_out_share = recipe.imputer_schedule.stops_early ? 0.1 : 0;
  recipe.most_held_out = 2000;

  if (const double share = hole_share(data, incomplete_rows(data)); share > 0) {
    recipe.corruption = static_cast<float>(std::clamp(share, 0.02, 0.9));
  }
  // Without a floor, a column that is complete now could not be filled in a later file.
  if (!images) recipe.least_hole_chance = 0.05f;
  return recipe;
}

std::vector<int> mirrored(std::vector<int> widths) {
  for (size_t i = widths.size() - 1; i-- > 0;) widths.push_back(widths[i]);
  return widths;
}

std::vector<int> layer_widths(int input, std::vector<int> hidden, int output) {
  hidden.insert(hidden.begin(), input);
  hidden.push_back(output);
  return hidden;
}

}  // namespace fillnet
