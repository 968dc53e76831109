#include "models/gan/recipe.hpp"

#include <bit>

#include "engine/conv_network.hpp"
#include "models/rows.hpp"

namespace fillnet::gan {
namespace {

int whole_steps(double steps) { return static_cast<int>(std::clamp(std::ceil(steps), 1., 1e9)); }

// GAIN's networks are always fully connected. The papers convolve above MNIST's size.
bool wants_convolutions(Method method, const Features& features, Architecture network) {
  if (network == Architecture::automatic) {
    return method != Method::gain && features.image() && features.count() > 1024;
  }
  if (network == Architecture::conv && method == Method::gain) {
    throw std::runtime_error("the method 'gain' has no convolutional networks");
  }
  if (network == Architecture::conv && !features.image()) {
    throw std::runtime_error("convolutional networks are for images, and this is a table");
  }
  return network == Architecture::conv;
}

// The generator and the critic go down to about 4 x 4 pixels, and the U-Net to 2 x 2.
void use_convolutions(Recipe& recipe, ImageShape image, int width) {
  const auto side = static_cast<unsigned>(std::max(image.height, image.width));
  const int depth = std::max(static_cast<int>(std::bit_width(side - 1)) - 2, 1);
  const auto channels = [&](int levels) {
    std::vector<int> all(levels);
    for (int level = 0; level < levels; ++level) all[level] = channels_at(level, width);
    return all;
  };
  recipe.design.is_convolutional = true;
  recipe.design.generator = recipe.critic = channels(depth);
  recipe.design.imputer = channels(depth + 1);
  recipe.contest = Contest::wasserstein;
  recipe.penalty = 10;
  recipe.placeholder = 0.5f;
}

Recipe published(Method method, const Features& features, int rows, Architecture network) {
  const int d = features.count();
  const bool convolves = wants_convolutions(method, features, network);
  Recipe recipe;
  if (method != Method::gamin) recipe.design.candidates = 5;
  switch (method) {
    case Method::gamin:
      recipe.main = {5, whole_steps(150. * rows / 5), convolves ? 1e-4f : 1e-5f};
      break;
    case Method::gain:
      recipe.design.imputer = recipe.critic =
          features.image() ? std::vector{256, 128} : std::vector{d, d};
      recipe.design.noise = features.image() ? 1 : 0.01f;
      recipe.observed_weight = features.image() ? 10 : 100;
      recipe.starts_well = true;
      recipe.main = {128, 10'000, 1e-3f};
      recipe.beta1 = 0.9f;
      recipe.beta2 = 0.999f;
      break;
    case Method::misgan:
      recipe.design.imputer = {784, 784, 784};
      recipe.critic = {512, 256, 128};
      recipe.contest = Contest::wasserstein;
      recipe.penalty = 10;
      recipe.critic_rounds = 5;
      recipe.main = convolves ? Phase{512, whole_steps(800. * rows / (5 * 512)), 1e-4f}
                              : Phase{64, whole_steps(1000. * rows / (5 * 64)), 1e-4f};
  }
  if (convolves) use_convolutions(recipe, *features.image(), 64);
  return recipe;
}

// Neither paper has a table, so these are not theirs.
void suit_table(Recipe& recipe, Method method, int features) {
  const int width = std::clamp(round_up(2 * features, 32), 64, 512);
  recipe.design.latent = std::clamp(features, 16, 128);
  recipe.design.generator = recipe.critic = {width, width};
  recipe.design.imputer = {2 * width, 2 * width};
  if (method == Method::gamin) {
    recipe.design.sharpness = 1000;  // a table's cells differ far less than black and white do
    recipe.withheld = 0.3f;
    recipe.gamin.imputer_work = 0.02f;
    recipe.gamin.warm_up = {64, 3000, 1e-3f};
    recipe.main = {16, 3000, 3e-3f};
  } else {
    recipe.placeholder = 0.5f;
    recipe.penalty = 1;
    recipe.withheld = 0.2f;
    recipe.observed_weight = 100;
    recipe.main = {64, 2000, 2e-3f};
  }
}

// Returns how many features an image may have before the steps must be fewer.
int suit_images(Recipe& recipe, Method method, ImageShape image, Effort effort) {
  const bool is_gamin = method == Method::gamin;
  if (!recipe.design.is_convolutional) {
    if (is_gamin) {
      recipe.penalty = 2;
      recipe.withheld = 0.3f;
      recipe.gamin.warm_up = {128, 30'000, 3e-4f};
    }
    recipe.main = is_gamin ? Phase{32, 4000, 1e-3f} : Phase{64, 8000, 3e-4f};
    return 1000;
  }
  use_convolutions(recipe, image, effort == Effort::best ? 32 : 16);
  if (is_gamin) {
    recipe.withheld = 0.5f;
    recipe.gamin.candidates = 5;
    recipe.gamin.adversarial = 1e-4f;
    recipe.gamin.imputer_work = 0.02f;
    recipe.gamin.warm_up = {32, 4000, 1e-3f};
  }
  recipe.main = is_gamin ? Phase{8, 8000, 3e-3f} : Phase{32, 1500, 5e-4f};
  return 4000;
}

void apply_settings(Method method, Recipe& recipe, int rows, const Settings& settings) {
  if (!settings.hidden.empty()) {
    recipe.design.generator = recipe.design.imputer = recipe.critic = settings.hidden;
  }
  for (Phase* phase : {&recipe.main, &recipe.gamin.warm_up}) {
    if (phase->steps == 0) continue;
    if (settings.batch > 0) phase->batch = settings.batch;
    if (settings.learning_rate > 0) phase->learning_rate = settings.learning_rate;
    if (settings.steps > 0) phase->steps = settings.steps;
    if (settings.epochs > 0) {
      phase->steps = whole_steps(1. * settings.epochs * rows / phase->batch / recipe.critic_rounds);
    }
    phase->batch = settings.own_batch(phase->batch);
  }
  if (settings.steps > 0 || settings.epochs > 0) recipe.held_out_share = 0;
  if (method == Method::gamin)
    recipe.design.candidates = std::max(recipe.design.candidates, 2 * settings.draws);
}

}  // namespace

Recipe paper_recipe(Method method, const Features& features, int rows, const Settings& settings) {
  Recipe recipe = published(method, features, rows, settings.network);
  apply_settings(method, recipe, rows, settings);
  return recipe;
}

Recipe choose_recipe(Method method, const Features& features, int rows, const Settings& settings) {
  Recipe recipe = published(method, features, rows, settings.network);
  recipe.held_out_share = 0.1;
  double length = settings.effort == Effort::fast ? 0.25 : settings.effort == Effort::best ? 3 : 1;
  if (method != Method::gain) {
    recipe.starts_well = recipe.decays = true;
    if (recipe.contest == Contest::least_squares) recipe.penalty = 0.5f;
    recipe.gamin.generator_rate = 0;
    recipe.gamin.adversarial = 0.01f;
    if (features.image()) {
      // Few images are soon learned, and each step on large ones takes long.
      const double usual = suit_images(recipe, method, *features.image(), settings.effort);
      length *= std::clamp(rows / 5000., 0.1, 1.) * std::clamp(usual / features.count(), 0.1, 1.);
    } else {
      suit_table(recipe, method, features.count());
    }
  } else if (!features.image()) {
    recipe.design.imputer = recipe.critic = std::vector(2, std::clamp(features.count(), 16, 512));
  }
  for (Phase* phase : {&recipe.main, &recipe.gamin.warm_up}) {
    if (phase->steps > 0) phase->steps = whole_steps(length * phase->steps);
  }
  apply_settings(method, recipe, rows, settings);
  return recipe;
}

Stage Recipe::stage(const std::string& name, const Phase& phase,
                    const std::vector<std::pair<Parameters*, float>>& networks,
                    const TrainingSet& set, std::function<void(const Step&)> step) const {
  std::vector<Learner> learners;
  learners.reserve(networks.size());
  for (const auto& [parameters, share] : networks) {
    learners.push_back({parameters,
                        {.learning_rate = share * phase.learning_rate,
                         .beta1 = beta1,
                         .beta2 = beta2,
                         .decay_steps = decays ? phase.steps : 0}});
  }
  return {.name = name,
          .learners = learners,
          .step = std::move(step),
          .training_rows = {first_rows(set.values.rows)},
          .batch = phase.batch * critic_rounds,
          .steps = phase.steps};
}

}  // namespace fillnet::gan
