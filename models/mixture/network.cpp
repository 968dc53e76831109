#include "models/mixture/network.hpp"

#include "kernels/draw_cells.hpp"
#include "kernels/encode_cells.hpp"
#include "kernels/gaussian_fill.hpp"

namespace fillnet::mixture {

Network::Network(Stream& stream, const std::string& prefix, const Layout& layout,
                 const Priors& priors, const Trunk::Design& design, Random random)
    : shown(stream, {design.members, design.rows, layout.cells()}),
      targets(stream, shown),
      filled(stream, {design.members, design.rows, layout.numbers()}),
      stream_(stream),
      layout_(layout),
      trunk_(stream, name(prefix), design, random),
      features_(stream, {design.members, design.rows, design.inputs}),
      row_weight_(priors.row_weight),
      mean_(stream, {priors.members, 1, priors.numbers}, priors.means),
      covariance_(stream, {priors.members, priors.numbers, priors.group_size}, priors.covariances),
      least_spreads_(upload_row(stream, layout.least_spreads)),
      slopes_(upload_row(stream, layout.ramp_slopes)),
      first_outputs_(upload_row(stream, layout.first_outputs())) {
  std::vector<int> cells = layout.ramp_cells;
  std::vector<float> starts = layout.ramp_starts;
  for (int cell = 0; cell < layout.cells(); ++cell) {
    for (int level = 0; level < layout.levels(cell); ++level) {
      cells.push_back(cell);
      starts.push_back(static_cast<float>(level));
    }
  }
  entry_cells_ = upload_row(stream, cells);
  starts_ = upload_row(stream, starts);
}

Matrix<float> Network::predict(Matrix<const float> cells, const Dropout& dropout,
                               Matrix<float> trained_on) {
  if (!trunk_.reads_features()) return trunk_.from_cells(cells, dropout);
  if (layout_.numbers() > 0) {
    stream_.run(GaussianFill{.shown = cells,
                             .mean = mean_,
                             .covariance = covariance_,
                             .targets = trained_on,
                             .row_weight = row_weight_,
                             .filled = filled});
  }
  stream_.run(EncodeCells{.shown = cells,
                          .filled = filled,
                          .usual_flag = layout_.usual_flag,
                          .cells = entry_cells_,
                          .starts = starts_,
                          .slopes = slopes_,
                          .ramps = slopes_.cols,
                          .features = features_});
  return trunk_.from_features(features_, dropout);
}

void Network::step(const Step& step, Matrix<const float> data, const Hiding& hiding,
                   const LossWeights& weights) {
  stream_.run(HideCells{.data = data,
                        .rows = step.batches.rows(),
                        .hiding = hiding,
                        .choices = step.batches.random("choices"),
                        .random = step.batches.random("holes"),
                        .shown = shown,
                        .targets = targets});
  const Matrix<float> outputs =
      step.training() ? predict(shown, step.dropout(), targets) : predict(shown);
  if (layout_.schema.image) {
    stream_.run(PixelLoss{{outputs}, targets, trunk_.output_gradient(), step.row_losses});
  } else {
    stream_.run(TableLoss{table_head(outputs), targets, weights, trunk_.output_gradient(),
                          step.row_losses});
  }
  if (step.training()) trunk_.backward(apply(step.optimisers[0]));
}

void Network::draw(Matrix<const int> turns, int round, Matrix<const float> reaches, Random random) {
  const Matrix<float> outputs = predict(shown);
  if (layout_.schema.image) {
    stream_.run(DrawCells<PixelHead>{{outputs}, turns, round, random, shown, drawn_together()});
  } else {
    stream_.run(DrawCells<TableHead>{table_head(outputs, reaches), turns, round, random, shown});
  }
}

// What is uncertain about a colour pixel is mostly its brightness. Drawn apart, its channels make
// confetti. The MLP keeps the draws that its saved models have always given.
int Network::drawn_together() const {
  return !trunk_.reads_features() && layout_.schema.image.value().channels == 3 ? 3 : 1;
}

TableHead Network::table_head(Matrix<const float> outputs, Matrix<const float> reaches) const {
  return {outputs, filled, least_spreads_, first_outputs_, reaches};
}

}  // namespace fillnet::mixture
