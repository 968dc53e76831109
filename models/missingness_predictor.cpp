#include "models/missingness_predictor.hpp"

#include "kernels/fill.hpp"
#include "models/rows.hpp"

namespace fillnet {
namespace {

std::vector<int> pdae_widths(const Encoding& encoding, const Recipe& recipe) {
  return layer_widths(encoding.features(), mirrored(recipe.encoder), encoding.features());
}

int code_width(const Encoding& encoding, const Recipe& recipe) {
  return recipe.encoder.empty() ? encoding.features() : recipe.encoder.back();
}

}  // namespace

MissingnessPredictor::MissingnessPredictor(Trainer& trainer, const Encoding& encoding,
                                           const Recipe& recipe)
    : trainer_(trainer),
      stream_(trainer.stream()),
      recipe_(recipe),
      encoding_(encoding),
      network_(make_mask_network(stream_, recipe, code_width(encoding, recipe), encoding.cells(),
                                 trainer.random())) {
  if (recipe.encoder.empty()) return;
  pdae_.emplace(stream_, encoding, "pdae", pdae_widths(encoding, recipe),
                recipe.mask_schedule.batch, trainer.random());
}

Operand MissingnessPredictor::encode(Operand rows) {
  return pdae_ ? pdae_->network().forward_to(recipe_.encoder.size(), rows) : rows;
}

void MissingnessPredictor::train_encoder(Matrix<float> complete, const RowSplit& split,
                                         double share) {
  if (!pdae_) return;
  const Corruption corruption{.least_hole_chance = recipe_.corruption,
                              .placeholder = recipe_.placeholder};
  Stage stage = recipe_.mask_schedule.stage(
      "PDAE", {&pdae_->network().parameters()}, split,
      [&](const Step& step) { pdae_->step(step, complete, corruption); });
  stage.share = share;
  trainer_.train(stage);
}

void MissingnessPredictor::train_predictor(const Data& data, const std::vector<int>& incomplete,
                                           double share) {
  const Buffer<float> features = encoding_.upload_features(stream_, data, incomplete);
  const Buffer<float> masks = encoding_.upload_masks(stream_, data, incomplete);
  const RowSplit split = split_rows(first_rows(features.rows), recipe_.held_out_share,
                                    recipe_.most_held_out, trainer_.random().fork("incomplete"));

  // Lines 18-23. With chances of 0 and 1, the holes that a batch gets are the rows' own.
  const Corruption own_holes{.keep_chances = masks, .placeholder = recipe_.placeholder};
  CorruptedBatch batch(stream_, encoding_, recipe_.mask_schedule.batch);
  Stage stage = recipe_.mask_schedule.stage(
      "missingness predictor", network_->parameters(), split, [&](const Step& step) {
        batch.draw(step, features, own_holes);
        network_->step(step, encode(batch.corrupted()), batch.mask());
      });
  stage.share = share;
  network_->adjust(stage);
  trainer_.train(stage);
}

Buffer<float> MissingnessPredictor::keep_chances(Matrix<float> complete) {
  Buffer<float> chances(stream_, {1, complete.rows, encoding_.cells()});
  const OperandBuffer batch(stream_, {1, recipe_.mask_schedule.batch, complete.cols});
  const Random noise = trainer_.random().fork("keep chances");
  for (int first = 0; first < complete.rows; first += batch.rows) {
    const int count = std::min(batch.rows, complete.rows - first);
    const Operand rows = batch.with_rows(count);
    stream_.run(Convert{complete.slice(first, count), rows});
    stream_.run(Convert{network_->keep_chances(encode(rows), noise.fork(first)),
                        chances.slice(first, count)});
  }
  return chances;
}

double MissingnessPredictor::encoder_work(size_t rows) const {
  if (!pdae_) return 0;
  return recipe_.mask_schedule.work(Mlp::weight_count(pdae_widths(encoding_, recipe_)), rows);
}

double MissingnessPredictor::predictor_work(size_t rows) const {
  const std::vector<int> widths =
      layer_widths(code_width(encoding_, recipe_), recipe_.predictor, encoding_.cells());
  return recipe_.mask_schedule.work(Mlp::weight_count(widths), rows);
}

}  // namespace fillnet
