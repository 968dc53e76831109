#include "models/autoencoder.hpp"

#include <fmt/format.h>

#include "models/rows.hpp"

namespace fillnet {
namespace {

constexpr const char* kNetworkName = "denoiser";
constexpr size_t kLeastCompleteRows = 20;

}  // namespace

std::vector<HeldOutCell> AutoencoderModel::fit(const Data& data, const Settings& settings,
                                               const Monitor& monitor) {
  return fit(data, choose_recipe(data, Encoding::features_of(schema_), settings), settings.seed,
             monitor);
}

std::vector<HeldOutCell> AutoencoderModel::fit(const Data& data, const Recipe& recipe,
                                               uint64_t seed, const Monitor& monitor) {
  const std::vector<int> complete = complete_rows(data);
  if (complete.size() < kLeastCompleteRows) {
    throw std::runtime_error(
        fmt::format("this method learns from complete rows and needs {}, but there are only {}",
                    kLeastCompleteRows, complete.size()));
  }
  const Random random{seed};
  const RowSplit split =
      split_rows(first_rows(static_cast<int>(complete.size())), recipe.held_out_share,
                 recipe.most_held_out, random.fork("split"));

  denoiser_.reset();
  const Encoding& encoding = encoding_.emplace(schema_, Scaling(data));
  const auto widths = layer_widths(encoding.features(), hidden_widths(recipe), encoding.features());
  const Schedule& schedule = recipe.imputer_schedule;
  Stream& stream = stream_.emplace(device_, 6 * Mlp::weight_count(widths) * schedule.batch *
                                                schedule.steps_for(split.training.size()));
  denoiser_.emplace(stream, encoding, kNetworkName, widths, schedule.batch, random);

  Trainer trainer(stream, monitor, random);
  const Buffer<float> features = encoding.upload_features(stream, data, complete);
  train({data, recipe, encoding, trainer, features, split}, *denoiser_);

  std::vector<int> held_out;
  for (const int row : split.validation) held_out.push_back(complete[row]);
  const Trial trial = hide_like_the_data(data, held_out, random.fork("trial"));
  Data filled = trial.data;
  fill(filled);
  return held_out_cells(data, trial, filled);
}

Tensors AutoencoderModel::save() const {
  Tensors tensors;
  encoding_.value().scaling().save(tensors);
  denoiser_.value().network().parameters().save(tensors);
  return tensors;
}

void AutoencoderModel::load(const Tensors& tensors) {
  denoiser_.reset();
  const Encoding& encoding = encoding_.emplace(schema_, Scaling(schema_, tensors));
  const std::vector<int> widths = Mlp::widths_in(tensors, kNetworkName);
  if (widths.front() != encoding.features() || widths.back() != encoding.features()) {
    throw std::runtime_error("the saved network does not fit the saved columns");
  }
  stream_.emplace(device_, flops_to_fill(Mlp::weight_count(widths)));
  denoiser_.emplace(*stream_, encoding, kNetworkName, widths, 1, Random{});
  denoiser_->network().parameters().load(tensors);
}

void Dae::train(const Job& job, Denoiser& dae) {
  const Corruption corruption{.least_hole_chance = job.recipe.corruption};
  job.trainer.train(job.recipe.imputer_schedule.stage(
      "DAE", dae.network().parameters(), job.split,
      [&](const Step& step) { dae.step(step, job.complete, corruption); }));
}

}  // namespace fillnet
