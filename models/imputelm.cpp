#include "models/imputelm.hpp"

#include "kernels/mask.hpp"
#include "models/missingness_predictor.hpp"
#include "models/rows.hpp"

namespace fillnet {
namespace {

Holes draw_holes(Stream& stream, Matrix<float> keep_chances, Random random) {
  const Buffer<float> mask(stream, keep_chances.shape());
  stream.run(SampleMask{.keep_chances = keep_chances, .random = random, .mask = mask});
  Holes holes(mask.rows, mask.cols);
  std::ranges::transform(download<float>(stream, mask), holes.hidden.begin(), std::logical_not());
  return holes;
}

}  // namespace

// Algorithm 1.
void ImputeLm::train(const Job& job) {
  const auto& [data, recipe, encoding, trainer, complete_rows, complete, split] = job;

  // Data with no holes has nothing to teach about them: hide cells at random.
  const std::vector<int> incomplete = incomplete_rows(data);
  if (incomplete.empty()) return denoise("ADAE", job, {.least_hole_chance = recipe.corruption});

  // Each stage's share of the progress bar is its share of the arithmetic.
  auto predictor = std::make_unique<MissingnessPredictor>(trainer, encoding, recipe);
  const double pdae_work = predictor->encoder_work(split.training.size());
  const double predictor_work = predictor->predictor_work(incomplete.size());
  const double adae_work = recipe.imputer_schedule.work(
      Mlp::weight_count(widths(recipe, encoding.features())), split.training.size());
  const double all_work = pdae_work + predictor_work + adae_work;

  // Steps (1) and (2). Their networks are let go before the ADAE's optimiser needs the memory.
  predictor->train_encoder(complete, split, pdae_work / all_work);
  predictor->train_predictor(data, incomplete, predictor_work / all_work);
  const Buffer<float> chances = predictor->keep_chances(complete);
  predictor.reset();
  if (on_learned_holes) {
    on_learned_holes(draw_holes(stream(), chances, trainer.random().fork("learned holes")));
  }

  // Step (3).
  denoise("ADAE", job, {chances, recipe.least_hole_chance}, adae_work / all_work);
}

}  // namespace fillnet
