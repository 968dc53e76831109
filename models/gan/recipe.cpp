#include "models/gan/recipe.hpp"

#include "models/rows.hpp"

namespace fillnet::gan {
namespace {

int steps_in(double epochs, int rows, int batch) {
  return static_cast<int>(std::clamp(std::ceil(epochs * rows / batch), 1., 1e9));
}

void apply_settings(Recipe& recipe, int rows, const Settings& settings) {
  if (!settings.hidden.empty()) {
    recipe.design.generator = recipe.design.imputer = recipe.critic = settings.hidden;
  }
  for (Phase* phase : {&recipe.main, &recipe.gamin.warm_up}) {
    if (phase->steps == 0) continue;
    if (settings.batch > 0) phase->batch = settings.batch;
    if (settings.learning_rate > 0) phase->learning_rate = settings.learning_rate;
    if (settings.steps > 0) phase->steps = settings.steps;
    if (settings.epochs > 0) {
      phase->steps = steps_in(settings.epochs, rows, phase->batch * recipe.critic_rounds);
    }
    phase->batch = settings.own_batch(phase->batch);
  }
  if (settings.steps > 0 || settings.epochs > 0) recipe.held_out_share = 0;
  recipe.design.candidates = std::max(recipe.design.candidates, 2 * settings.draws);
}

Recipe published(Method method, const Features& features, int rows) {
  const int d = features.count();
  Recipe recipe;
  switch (method) {
    case Method::gamin: recipe.main = {5, steps_in(150, rows, 5), 1e-5f}; break;
    case Method::gain:
      recipe.design.imputer = recipe.critic =
          features.image() ? std::vector{256, 128} : std::vector{d, d};
      recipe.design.noise = features.image() ? 1 : 0.01f;
      recipe.design.candidates = 5;
      recipe.gain_observed = features.image() ? 10 : 100;
      recipe.starts_well = true;
      recipe.main = {128, 10'000, 1e-3f};
      recipe.beta1 = 0.9f;
      recipe.beta2 = 0.999f;
      break;
    case Method::misgan:
      recipe.design.imputer = {784, 784, 784};
      recipe.design.candidates = 5;
      recipe.critic = {512, 256, 128};
      recipe.contest = Contest::wasserstein;
      recipe.penalty = 10;
      recipe.critic_rounds = 5;
      recipe.main = {64, steps_in(1000, rows, 64 * 5), 1e-4f};
  }
  return recipe;
}

}  // namespace

Recipe paper_recipe(Method method, const Features& features, int rows, const Settings& settings) {
  Recipe recipe = published(method, features, rows);
  apply_settings(recipe, rows, settings);
  return recipe;
}

Recipe choose_recipe(Method method, const Features& features, int rows, const Settings& settings) {
  Recipe recipe = published(method, features, rows);
  recipe.held_out_share = 0.1;
  if (settings.network == Architecture::conv) {
    recipe.design.is_convolutional = true;
    recipe.design.generator = recipe.critic = {16, 32, 64};
    recipe.design.imputer = {16, 32, 64, 128};
    recipe.contest = Contest::wasserstein;
    recipe.placeholder = 0.5f;
  }
  if (method == Method::gamin) {
    recipe.starts_well = recipe.decays = true;
    recipe.penalty = 0.5f;
    recipe.gamin.warm_up = {128, 30'000, 3e-4f};
    recipe.main = {32, 1200, 2e-4f};
    recipe.gamin.generator_rate = 0;
    recipe.gamin.adversarial = 0.02f;
  }
  apply_settings(recipe, rows, settings);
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

void Design::save(Tensors& tensors) const {
  tensors["design.generator"] = vector_tensor({generator.begin(), generator.end()});
  tensors["design.imputer"] = vector_tensor({imputer.begin(), imputer.end()});
  tensors["design.counts"] = vector_tensor({is_convolutional ? 1. : 0., 1. * latent,
                                            1. * candidates, 1. * static_cast<int>(substitution)});
  tensors["design.scales"] = vector_tensor({noise, sharpness});
}

Design Design::load(const Tensors& tensors) {
  const auto checked = [](double count, int least, int most) {
    if (count >= least && count <= most) return static_cast<int>(count);
    throw std::runtime_error("the saved networks' design is not valid");
  };
  const auto widths = [&](const std::string& name) {
    std::vector<int> all;
    for (const double width : doubles(tensors, name, shape_of(tensors, name, 1))) {
      all.push_back(checked(width, 1, 1 << 20));
    }
    checked(static_cast<double>(all.size()), 1, 100);
    return all;
  };
  const std::vector<double>& counts = doubles(tensors, "design.counts", {4});
  const std::vector<double>& scales = doubles(tensors, "design.scales", {2});
  return {.is_convolutional = checked(counts[0], 0, 1) == 1,
          .latent = checked(counts[1], 1, 1 << 16),
          .generator = widths("design.generator"),
          .imputer = widths("design.imputer"),
          .candidates = checked(counts[2], 1, 1 << 16),
          .noise = static_cast<float>(scales[0]),
          .substitution = static_cast<Substitution>(checked(counts[3], 0, 2)),
          .sharpness = static_cast<float>(scales[1])};
}

}  // namespace fillnet::gan
