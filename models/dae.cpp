#include "models/dae.hpp"

#include "models/rows.hpp"

namespace fillnet {

void Dae::train(const Job& job) {
  if (!true_holes_) return denoise("DAE", job, {.least_hole_chance = job.recipe.corruption});

  const Holes& holes = *true_holes_;
  if (holes.rows != job.complete.rows || holes.cols != job.encoding.cells()) {
    throw std::logic_error("the true holes do not fit the complete rows");
  }
  const Buffer<float> masks = upload_rows(
      stream(), first_rows(holes.rows), holes.cols,
      [&](int row, float* mask) { std::ranges::transform(holes[row], mask, std::logical_not()); });
  denoise("DAE", job, {.keep_chances = masks});
}

void Dae::denoise(const std::string& name, const Job& job, const Corruption& corruption,
                  double share) {
  Stage stage = job.recipe.imputer_schedule.stage(
      name, {&denoiser_->network().parameters()}, job.split,
      [&](const Step& step) { denoiser_->step(step, job.complete, corruption); });
  stage.share = share;
  job.trainer.train(stage);
}

std::vector<int> Dae::widths(const Recipe& recipe, int features) const {
  return layer_widths(features, recipe.dae, features);
}

std::vector<int> Dae::saved_widths(const Tensors& tensors) const {
  return Mlp::widths_in(tensors, kNetworkName);
}

void Dae::build(const std::vector<int>& widths, int batch, Random random) {
  denoiser_ = std::make_unique<Denoiser>(stream(), encoding(), kNetworkName, widths, batch, random);
}

Matrix<float> Dae::best_guess(Operand features) { return denoiser_->network().forward(features); }

void Dae::save_network(Tensors& tensors) const { denoiser_->network().parameters().save(tensors); }

void Dae::load_network(const Tensors& tensors) { denoiser_->network().parameters().load(tensors); }

}  // namespace fillnet
