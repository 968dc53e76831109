#include "models/vae.hpp"

#include "engine/host_random.hpp"
#include "kernels/loss.hpp"
#include "models/denoiser.hpp"

namespace fillnet {
namespace {

constexpr const char* kNetworkName = "vae";
constexpr const char* kSpreadsName = "vae.spreads";

}  // namespace

void Vae::train(const Job& job) {
  const Recipe& recipe = job.recipe;
  const Corruption corruption{.least_hole_chance = recipe.vae_denoises ? recipe.corruption : 0};
  CorruptedBatch batch(stream(), job.encoding, recipe.imputer_schedule.batch);
  const auto one_step = [&](const Step& step) {
    batch.draw(step, job.complete, corruption);
    const Matrix<float> restored = network_->forward(step, batch.corrupted(), recipe.kl_weight);
    stream().run(Mse{restored, batch.clean(), 1, network_->output_gradient(), step.row_losses});
    if (step.training()) network_->backward(step);
  };
  job.trainer.train(
      recipe.imputer_schedule.stage("VAE", network_->parameters(), job.split, one_step));
  measure_spreads(job);
}

// A draw should scatter about the best guess as widely as the truth does. A random code gives some
// of that scatter, and raises the mean square error by as much; the noise makes up the rest.
void Vae::measure_spreads(const Job& job) {
  constexpr size_t kRows = 2000;
  const auto& rows = job.split.validation.empty() ? job.split.training : job.split.validation;
  const Random random = job.trainer.random().fork("spreads");
  auto generator = host_generator(random);
  Data truth{job.data.schema};
  Data holed{job.data.schema};
  for (size_t i = 0; i < kRows; ++i) {
    for (const double value : job.data[job.complete_rows[rows[i % rows.size()]]]) {
      const bool hide = to_uniform(static_cast<uint32_t>(generator())) < job.recipe.corruption;
      truth.values.push_back(value);
      holed.values.push_back(hide ? kHole : value);
    }
  }

  const std::vector<double> best = mean_squares(truth, holed, std::nullopt);
  const std::vector<double> drawn = mean_squares(truth, holed, random);
  spreads_.clear();
  for (size_t f = 0; f < best.size(); ++f) {
    spreads_.push_back(std::sqrt(std::max(best[f] - (drawn[f] - best[f]), 0.)));
  }
}

// Of each feature's error where it is hidden.
std::vector<double> Vae::mean_squares(const Data& truth, const Data& holed,
                                      std::optional<Random> noise) {
  std::vector<float> wanted(encoding().features());
  std::vector<double> squares(wanted.size());
  std::vector<int> counts(wanted.size());
  restore(holed, passes(noise), [&](int row, std::span<float> features) {
    encoding().encode(truth[row], wanted.data());
    for (int j = 0; j < encoding().cells(); ++j) {
      if (!is_hole(holed[row][j])) continue;
      for (int f = encoding().first_feature(j); f < encoding().first_feature(j + 1); ++f) {
        squares[f] += (std::pow(features[f] - wanted[f], 2) - squares[f]) / ++counts[f];
      }
    }
  });
  return squares;
}

// A category's features get noise like any other, and the largest wins.
void Vae::draw(Data& data, int index, uint64_t seed) {
  const Random random = Random{seed}.fork("draw").fork(index);
  auto generator = host_generator(random);
  restore(data, passes(random), [&](int row, std::span<float> features) {
    for (size_t f = 0; f < features.size(); ++f) {
      features[f] +=
          static_cast<float>(spreads_[f] * to_normal(static_cast<uint32_t>(generator())));
    }
    encoding().decode(features.data(), data[row]);
  });
}

void Vae::fill_from_random_code(Data& data, Random random) {
  restore(data, passes(random), [&](int row, std::span<float> features) {
    encoding().decode(features.data(), data[row]);
  });
}

// For `restore`: each pass takes fresh noise.
std::function<Matrix<float>(Operand)> Vae::passes(std::optional<Random> noise) {
  return [this, noise, pass = 0u](Operand features) mutable {
    return network_->forward(features, noise ? noise->fork(pass++) : noise);
  };
}

std::vector<int> Vae::widths(const Recipe& recipe, int features) const {
  return layer_widths(features, mirrored(recipe.vae), features);
}

std::vector<int> Vae::saved_widths(const Tensors& tensors) const {
  return VariationalMlp::widths_in(tensors, kNetworkName);
}

void Vae::build(const std::vector<int>& widths, int batch, Random random) {
  const VariationalMlp::Design design{
      .name = kNetworkName,
      .widths = widths,
      .last = encoding().schema().image ? Activation::sigmoid() : Activation::none(),
      .max_rows = std::max(batch, kFillRows)};
  network_ = std::make_unique<VariationalMlp>(stream(), design, random);
}

void Vae::save_network(Tensors& tensors) const {
  network_->save(tensors);
  tensors[kSpreadsName] = vector_tensor(spreads_);
}

void Vae::load_network(const Tensors& tensors) {
  for (Parameters* parameters : network_->parameters()) parameters->load(tensors);
  spreads_ = doubles(tensors, kSpreadsName, {encoding().features()});
}

}  // namespace fillnet
