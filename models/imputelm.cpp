#include "models/imputelm.hpp"

#include "models/missingness_predictor.hpp"
#include "models/rows.hpp"

namespace fillnet {

// Algorithm 1.
void ImputeLm::train(const Job& job, Denoiser& adae) {
  const auto& [data, recipe, encoding, trainer, complete, split] = job;
  const std::vector<int> incomplete = incomplete_rows(data);

  // Each stage's share of the progress bar is its share of the arithmetic.
  const auto work = [](const std::vector<int>& widths, const Schedule& schedule, size_t rows) {
    return Mlp::weight_count(widths) * schedule.steps_for(rows) * schedule.batch;
  };
  const double pdae_work = work(MissingnessPredictor::encoder_widths(encoding, recipe),
                                recipe.mask_schedule, split.training.size());
  const double predictor_work = work(MissingnessPredictor::predictor_widths(encoding, recipe),
                                     recipe.mask_schedule, incomplete.size());
  const double adae_work = work(layer_widths(complete.cols, recipe.adae, complete.cols),
                                recipe.imputer_schedule, split.training.size());
  const double all_work = adae_work + (incomplete.empty() ? 0 : pdae_work + predictor_work);

  // Steps (1) and (2). Data with no holes has nothing to teach about them: hide cells at random.
  Buffer<float> chances;
  if (!incomplete.empty()) {
    MissingnessPredictor predictor(trainer, encoding, recipe);
    predictor.train_encoder(complete, split, pdae_work / all_work);
    predictor.train_predictor(data, incomplete, predictor_work / all_work);
    chances = predictor.keep_chances(complete);
  }

  // Step (3).
  const Corruption learned{chances, chances ? recipe.least_hole_chance : recipe.corruption};
  Stage stage = recipe.imputer_schedule.stage(
      "ADAE", adae.network().parameters(), split,
      [&](const Step& step) { adae.step(step, job.complete, learned); });
  stage.share = adae_work / all_work;
  trainer.train(stage);
}

}  // namespace fillnet
