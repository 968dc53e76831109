// Each GAN's whole step, penalties included, against finite differences of its paper's losses.
#include "tests/models/gan_reference.hpp"

namespace fillnet::testing {
namespace {

using gan::Substitution;

constexpr int kBatch = 3;
constexpr int kLatent = 2;
constexpr auto kNormal = Distribution::normal(0, 1);
constexpr auto kUniform = Distribution::uniform(0, 1);

// Three numbers and a category, with one hole in each row.
Data small_table() {
  Data table{{.levels = {0, 3, 0, 0}}};
  for (int i = 0; i < 12; ++i) {
    table.values.insert(table.values.end(),
                        {std::sin(i), 1. * (i % 3), std::cos(2 * i), std::sqrt(i)});
    table[i][i % 4] = kHole;
  }
  return table;
}

gan::Recipe small_recipe(Contest contest, float penalty) {
  return {.design = {.latent = kLatent, .generator = {5}, .imputer = {5}, .sharpness = 10},
          .critic = {5, 4},
          .contest = contest,
          .penalty = penalty,
          .placeholder = 0.5f,
          .starts_well = true,
          .withheld = 0.3f,
          .main = {.batch = kBatch, .steps = 1},
          .gamin = {.candidates = 2,
                    .adversarial = 0.3f,
                    .imputer_work = 0.4f,
                    .generator_observed = 2,
                    .generator_work = 3},
          .observed_weight = 0.2f};
}

template <class Make>
Rows rows_from(size_t count, const Make& make) {
  Rows rows;
  for (size_t i = 0; i < count; ++i) rows.push_back(make(i));
  return rows;
}

// The losses that involve the imputer, given candidate i and the generator's adversarial loss.
void check_imputation_losses(GanStep& t, const std::function<Row(size_t)>& candidate,
                             const std::function<double()>& eq_17) {
  const gan::Recipe& recipe = t.recipe;
  const Substitution substitution = recipe.design.substitution;
  const int s = recipe.gamin.candidates;
  const int count = kBatch * s;
  const int d = t.features.count();
  const Rows shown = t.thinned_mask(recipe.withheld, t.random("withheld"));
  const Rows noise = t.draws(kUniform, t.random("latents").fork("substitutes"), count, d);

  const auto substitute = [&](size_t i) {
    return substitution == Substitution::uniform ? noise[i] : candidate(i);
  };
  const auto refined = [&](size_t i) {
    return t.squashed("imputer", masked(t.x[i / s], shown[i / s], substitute(i)));
  };
  const auto imputation = [&](size_t i) { return masked(t.x[i / s], t.m[i / s], refined(i)); };
  const auto work = [&](size_t i, double observed_weight, double missing_weight) {
    const Row& m = t.m[i / s];
    const Row r = refined(i);
    const Row g = substitute(i);
    const double observed = sum_over(d, [&](size_t j) { return m[j]; });
    return sum_over(d, [&](size_t j) {
      return m[j] == 1 ? observed_weight * squared(r[j] - t.x[i / s][j]) / observed
                       : missing_weight * squared(r[j] - g[j]) / (d - observed);
    });
  };
  const double on = recipe.gamin.weighs_by_confidence ? 1 : 0;
  const auto odds = [&](size_t i) {
    return std::exp(-on * recipe.design.sharpness * work(i, 2, 1));
  };
  Row confidence;
  for (int i = 0; i < count; ++i) {
    confidence.push_back(odds(i) / sum_over(s, [&](size_t k) { return odds(i - i % s + k); }));
  }

  const Rows imputer_mix = t.draws(kUniform, t.random("imputer's mix"), count, 1);
  t.check_gradients("imputer_critic", [&] {
    return t.critic_loss("imputer_critic", rows_from(count, candidate),
                         rows_from(count, imputation), imputer_mix);
  });
  const gan::Recipe::Gamin& lambda = recipe.gamin;
  t.check_gradients("imputer", [&] {
    return sum_over(count, [&](size_t i) {
      return confidence[i] / kBatch *
             (work(i, 1, on * lambda.imputer_work) +
              lambda.adversarial * t.verdict_loss("imputer_critic", imputation(i), true));
    });
  });
  t.check_gradients("generator", [&] {
    return eq_17() + sum_over(count, [&](size_t i) {
             return confidence[i] / kBatch *
                    work(i, lambda.generator_observed, on * lambda.generator_work);
           });
  });
}

void check_gamin(Device device, const gan::Recipe& recipe) {
  GanStep t(device, small_table(), recipe, gan::make_gamin, 0);
  const bool warms_up = recipe.gamin.warm_up.steps > 0;
  const Substitution substitution = recipe.design.substitution;
  const int s = warms_up ? 1 : recipe.gamin.candidates;
  const int count = kBatch * s;
  const int d = t.features.count();
  const Rows latents = t.draws(kNormal, t.random("latents"), count, kLatent);
  const Rows latent_noise = t.draws(kUniform, t.random("latents"), count, d);

  const auto candidate = [&](size_t i) {
    const bool conditional = substitution == Substitution::conditional;
    return t.squashed("generator",
                      conditional ? masked(t.x[i / s], t.m[i / s], latent_noise[i]) : latents[i]);
  };
  const auto through_holes = [&](size_t i) {
    return masked(candidate(i), t.m[i / s], recipe.placeholder);
  };
  const auto eq_17 = [&] {
    return sum_over(count,
                    [&](size_t i) {
                      return t.verdict_loss("generator_critic", through_holes(i), true);
                    }) /
           kBatch;
  };
  const Rows real =
      rows_from(kBatch, [&](size_t i) { return masked(t.x[i], t.m[i], recipe.placeholder); });
  const Rows mix = t.draws(kUniform, t.random("generator's mix"), count, 1);
  t.check_gradients("generator_critic", [&] {
    return t.critic_loss("generator_critic", real, rows_from(count, through_holes), mix);
  });
  if (warms_up) return t.check_gradients("generator", eq_17);
  check_imputation_losses(t, candidate, eq_17);
}

void check_every_gamin(Device device) {
  std::map<std::string, gan::Recipe> recipes;
  const auto recipe = [&](const char* name) -> gan::Recipe& {
    return recipes[name] = small_recipe(Contest::least_squares, 0.5f);
  };
  recipe("with R1");
  recipe("with no penalty").penalty = 0;
  recipe("Wasserstein").contest = Contest::wasserstein;
  recipe("warming up").gamin.warm_up = {.batch = kBatch, .steps = 1};
  recipe("w/o subs").design.substitution = Substitution::uniform;
  recipe("w/ cond").design.substitution = Substitution::conditional;
  recipe("w/o loss").gamin.weighs_by_confidence = false;
  for (const auto& entry : recipes) {
    CAPTURE(entry.first);
    check_gamin(device, entry.second);
  }
}

void check_gain(Device device) {
  gan::Recipe recipe = small_recipe(Contest::least_squares, 0);
  GanStep t(device, small_table(), recipe, gan::make_gain, 0);
  const int d = t.features.count();
  const Rows noise = t.draws(kUniform, t.random("noise"), kBatch, d);
  const Rows hint = t.thinned_mask(1 - 0.9f, t.random("hint"));

  const auto joined = [](Row left, const Row& right) {
    left.insert(left.end(), right.begin(), right.end());
    return left;
  };
  // The mean over all the features of term(mask, value, guess, the discriminator's chance).
  const auto mean_of = [&](const auto& term) {
    return mean_over(kBatch, [&](size_t i) {
      const Row guess = t.squashed("imputer", joined(masked(t.x[i], t.m[i], noise[i]), t.m[i]));
      const Row chance =
          t.squashed("discriminator", joined(masked(t.x[i], t.m[i], guess), hint[i]));
      return mean_over(d,
                       [&](size_t j) { return term(t.m[i][j], t.x[i][j], guess[j], chance[j]); });
    });
  };
  t.check_gradients("discriminator", [&] {
    return mean_of([](double m, double, double, double chance) {
      return -std::log(m == 1 ? chance : 1 - chance);
    });
  });
  t.check_gradients("imputer", [&] {
    return mean_of([&](double m, double x, double guess, double chance) {
      return m == 1 ? recipe.observed_weight * squared(guess - x) / t.set.observed_share
                    : -std::log(chance);
    });
  });
}

void check_misgan(Device device) {
  gan::Recipe recipe = small_recipe(Contest::wasserstein, 10);
  recipe.critic_rounds = 2;
  GanStep t(device, small_table(), recipe, gan::make_misgan, 0);
  const Rows x(t.x.begin() + kBatch, t.x.end());  // Adam's means are those of the last round
  const Rows m(t.m.begin() + kBatch, t.m.end());
  const Random round = t.random("round").fork(1);
  const Rows shown = t.thinned_mask(recipe.withheld, round.fork("withheld"), kBatch);
  const Rows row_latents = t.draws(kNormal, round.fork("rows"), kBatch, kLatent);
  const Rows mask_latents = t.draws(kNormal, round.fork("masks"), kBatch, kLatent);
  const Rows noise = t.draws(kUniform, round.fork("noise"), kBatch, t.features.count());

  const auto row = [&](size_t i) { return t.squashed("generator", row_latents[i]); };
  const auto mask = [&](size_t i) {
    const Row chances = t.squashed("mask_generator", mask_latents[i]);
    Row features;
    for (const int cell : {0, 1, 1, 1, 2, 3})
      features.push_back(std::clamp(1.2 * chances[cell] - 0.1, 0., 1.));
    return features;
  };
  const auto masked_row = [&](size_t i) { return masked(row(i), mask(i), recipe.placeholder); };
  const auto guess = [&](size_t i) {
    return t.squashed("imputer", masked(x[i], shown[i], noise[i]));
  };
  const auto imputation = [&](size_t i) { return masked(x[i], m[i], guess(i)); };
  const auto observed_error = [&](size_t i) {
    const Row row = guess(i);
    return mean_over(row.size(), [&](size_t j) { return m[i][j] * squared(row[j] - x[i][j]); }) /
           t.set.observed_share;
  };

  const auto check_critic = [&](const char* critic, const char* purpose, const Rows& real,
                                const Rows& fake) {
    const Rows mix = t.draws(kUniform, round.fork(purpose), kBatch, 1);
    t.check_gradients(critic, [&] { return t.critic_loss(critic, real, fake, mix); });
  };
  check_critic("generator_critic", "rows' mix",
               rows_from(kBatch, [&](size_t i) { return masked(x[i], m[i], recipe.placeholder); }),
               rows_from(kBatch, masked_row));
  check_critic("mask_critic", "masks' mix", m, rows_from(kBatch, mask));
  check_critic("imputer_critic", "imputer's mix", rows_from(kBatch, row),
               rows_from(kBatch, imputation));

  const auto fooling = [&](const char* critic, const auto& fake) {
    return mean_over(kBatch, [&](size_t i) { return t.verdict_loss(critic, fake(i), true); });
  };
  t.check_gradients("generator", [&] { return fooling("generator_critic", masked_row); });
  t.check_gradients("mask_generator", [&] {
    return fooling("mask_critic", mask) + 0.1 * fooling("generator_critic", masked_row);
  });
  t.check_gradients("imputer", [&] {
    return fooling("imputer_critic", imputation) +
           recipe.observed_weight * mean_over(kBatch, observed_error);
  });
}

TEST_CASE("cpu: GAMIN's step follows Eq. 12 to 17") { check_every_gamin(Device::cpu); }
TEST_CASE("cpu: GAIN's step follows its losses") { check_gain(Device::cpu); }
TEST_CASE("cpu: MisGAN's step follows its losses") { check_misgan(Device::cpu); }

TEST_CASE("gpu: each GAN's step follows its losses" * on_gpu()) {
  check_every_gamin(Device::cuda);
  check_gain(Device::cuda);
  check_misgan(Device::cuda);
}

}  // namespace
}  // namespace fillnet::testing
