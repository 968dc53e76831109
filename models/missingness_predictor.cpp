#include "models/missingness_predictor.hpp"

#include "kernels/fill.hpp"
#include "kernels/loss.hpp"
#include "kernels/mask.hpp"
#include "models/rows.hpp"

namespace fillnet {

std::vector<int> MissingnessPredictor::encoder_widths(const Encoding& encoding,
                                                      const Recipe& recipe) {
  std::vector<int> hidden = recipe.encoder;
  hidden.insert(hidden.end(), recipe.encoder.rbegin() + 1, recipe.encoder.rend());
  return layer_widths(encoding.features(), hidden, encoding.features());
}

std::vector<int> MissingnessPredictor::predictor_widths(const Encoding& encoding,
                                                        const Recipe& recipe) {
  return layer_widths(recipe.encoder.back(), recipe.predictor, encoding.cells());
}

MissingnessPredictor::MissingnessPredictor(Trainer& trainer, const Encoding& encoding,
                                           const Recipe& recipe)
    : trainer_(trainer),
      stream_(trainer.stream()),
      recipe_(recipe),
      encoding_(encoding),
      pdae_(stream_, encoding, "pdae", encoder_widths(encoding, recipe), recipe.mask_schedule.batch,
            trainer.random()),
      predictor_(stream_,
                 {.name = "predictor",
                  .widths = predictor_widths(encoding, recipe),
                  .hidden = Activation::relu(recipe.predictor_dropout),
                  .max_rows = recipe.mask_schedule.batch},
                 trainer.random()),
      cell_of_feature_(encoding.upload_cell_of_feature(stream_)),
      features_(stream_, {1, recipe.mask_schedule.batch, encoding.features()}),
      mask_(stream_, {1, features_.rows, encoding.cells()}),
      input_(stream_, features_) {}

Operand MissingnessPredictor::encode(Operand rows) {
  return pdae_.network().forward_to(recipe_.encoder.size(), rows);
}

void MissingnessPredictor::train_encoder(Matrix<float> complete, const RowSplit& split,
                                         double share) {
  const Corruption corruption{.least_hole_chance = recipe_.corruption,
                              .placeholder = recipe_.placeholder};
  Stage stage = recipe_.mask_schedule.stage(
      "PDAE", pdae_.network().parameters(), split,
      [&](const Step& step) { pdae_.step(step, complete, corruption); });
  stage.share = share;
  trainer_.train(stage);
}

// Algorithm 1, lines 18-23. The output is the logit of a cell being observed.
void MissingnessPredictor::step(const Step& step, Matrix<const float> features,
                                Matrix<const float> masks) {
  step.batches.gather(features, features_);
  step.batches.gather(masks, mask_);
  stream_.run(Corrupt{.values = features_,
                      .mask = mask_,
                      .cell_of_feature = cell_of_feature_,
                      .placeholder = recipe_.placeholder,
                      .random = step.batches.random("placeholder"),
                      .corrupted = input_});
  const Matrix<float> logits = predictor_.forward(encode(input_), step.dropout());
  stream_.run(SigmoidBce{.predictions = logits,
                         .targets = mask_,
                         .gradients = predictor_.output_gradient(),
                         .row_losses = step.row_losses});
  if (step.training()) predictor_.backward(apply(step.optimisers[0]));
}

void MissingnessPredictor::train_predictor(const Data& data, const std::vector<int>& incomplete,
                                           double share) {
  const Buffer<float> features = encoding_.upload_features(stream_, data, incomplete);
  const Buffer<float> masks = encoding_.upload_masks(stream_, data, incomplete);
  const RowSplit split = split_rows(first_rows(features.rows), recipe_.held_out_share,
                                    recipe_.most_held_out, trainer_.random().fork("incomplete"));
  Stage stage =
      recipe_.mask_schedule.stage("missingness predictor", predictor_.parameters(), split,
                                  [&](const Step& step) { this->step(step, features, masks); });
  stage.share = share;
  trainer_.train(stage);
}

Buffer<float> MissingnessPredictor::keep_chances(Matrix<float> complete) {
  Buffer<float> chances(stream_, {1, complete.rows, encoding_.cells()});
  for (int first = 0; first < complete.rows; first += input_.rows) {
    const int count = std::min(input_.rows, complete.rows - first);
    const Operand input = input_.with_rows(count);
    stream_.run(Convert{complete.slice(first, count), input});
    stream_.run(Convert{predictor_.forward(encode(input)), chances.slice(first, count)});
  }
  stream_.run(Activate{.activation = Activation::sigmoid(), .values = chances});
  return chances;
}

}  // namespace fillnet
