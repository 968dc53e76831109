#include "models/gan/features.hpp"

#include "kernels/mask.hpp"
#include "kernels/spread_mask.hpp"
#include "missingness/columns.hpp"
#include "missingness/simulator.hpp"
#include "models/rows.hpp"

namespace fillnet::gan {

Features::Features(Encoding encoding)
    : encoding_(std::move(encoding)), lows_(count(), 0), spans_(count(), 1) {
  for (int column = 0; column <= encoding_.cells(); column += channels_of(encoding_.schema())) {
    first_feature_.push_back(encoding_.first_feature(column));
  }
}

Features::Features(const Data& data) : Features(Encoding(data.schema, Scaling(data))) {
  if (image()) return;  // whose pixels run from 0 to 1 already
  const std::vector<ColumnSummary> columns = summarise_columns(data);
  for (int j = 0; j < data.columns(); ++j) {
    if (data.schema.levels[j] > 0) continue;
    const int feature = encoding_.first_feature(j);
    lows_[feature] = encoding_.scaling().to_network(j, columns[j].low);
    const double span = encoding_.scaling().to_network(j, columns[j].high) - lows_[feature];
    if (span > 0) spans_[feature] = span;
  }
}

Features::Features(const Schema& schema, const Tensors& tensors)
    : Features(Encoding(schema, Scaling(schema, tensors))) {
  lows_ = doubles(tensors, "features.lows", {count()});
  spans_ = doubles(tensors, "features.spans", {count()});
}

void Features::encode(std::span<const double> row, float* features) const {
  encoding_.encode(row, features);
  if (image()) return;
  for (int cell = 0; cell < cells(); ++cell) {
    const int j = first_feature_[cell];
    if (!is_hole(row[cell])) features[j] = static_cast<float>((features[j] - lows_[j]) / spans_[j]);
  }
}

void Features::encode_mask(std::span<const double> row, float* cells) const {
  const size_t channels = channels_of(encoding_.schema());
  for (size_t cell = 0; cell < row.size() / channels; ++cell) {
    cells[cell] = std::ranges::any_of(row.subspan(cell * channels, channels), is_hole) ? 0 : 1;
  }
}

void Features::fill_holes(std::span<const float> features, std::span<double> row) const {
  std::vector<float> unscaled(features.size());
  for (size_t j = 0; j < features.size(); ++j) {
    unscaled[j] = static_cast<float>(lows_[j] + spans_[j] * features[j]);
  }
  encoding_.decode(unscaled.data(), row);
}

void Features::save(Tensors& tensors) const {
  encoding_.scaling().save(tensors);
  tensors["features.lows"] = vector_tensor(lows_);
  tensors["features.spans"] = vector_tensor(spans_);
}

TrainingSet::TrainingSet(Stream& stream, const Features& features, const Data& data,
                         std::span<const int> rows) {
  std::vector<double> sums(features.count());
  std::vector<double> counts(features.cells());
  values = upload_rows(stream, rows, features.count(), [&](int row, float* to) {
    features.encode(data[row], to);
    for (size_t j = 0; j < sums.size(); ++j) sums[j] += to[j];
  });
  cell_masks = upload_rows(stream, rows, features.cells(), [&](int row, float* to) {
    features.encode_mask(data[row], to);
    for (size_t cell = 0; cell < counts.size(); ++cell) counts[cell] += to[cell];
  });

  double observed = 0;
  for (int cell = 0; cell < features.cells(); ++cell) {
    for (int j = features.first_feature()[cell]; j < features.first_feature()[cell + 1]; ++j) {
      means.push_back(static_cast<float>(counts[cell] > 0 ? sums[j] / counts[cell] : 0.5));
      observed += counts[cell];
    }
  }
  if (observed == 0) throw std::runtime_error("no pixel is observed in all of its channels");
  observed_share = static_cast<float>(observed / values.rows / values.cols);
}

Batch::Batch(Stream& stream, const Features& features, int rows)
    : values(stream, {1, rows, features.count()}),
      cell_mask(stream, {1, rows, features.cells()}),
      mask(stream, values.shape()),
      stream_(stream),
      thinned_cells_(stream, cell_mask.shape()),
      thinned_(stream, mask.shape()) {
  std::vector<int> cell_of_feature;
  for (int cell = 0; cell < features.cells(); ++cell) {
    cell_of_feature.resize(features.first_feature()[cell + 1], cell);
  }
  cell_of_feature_ = upload_row(stream, cell_of_feature);
}

void Batch::gather(const Batches& batches, const TrainingSet& set, int rounds) const {
  batches.gather(set.values, values, rounds);
  batches.gather(set.cell_masks, cell_mask, rounds);
  spread(cell_mask, mask);
}

void Batch::spread(Matrix<const float> cell_chances, Matrix<float> feature_mask) const {
  stream_.run(SpreadMask{cell_chances, cell_of_feature_, feature_mask});
}

Matrix<float> Batch::withhold(float share, Random random, int first_row, int rows) const {
  stream_.run(
      SampleMask{cell_mask.slice(first_row, rows), share, random, thinned_cells_.with_rows(rows)});
  spread(thinned_cells_.with_rows(rows), thinned_.with_rows(rows));
  return thinned_.with_rows(rows);
}

}  // namespace fillnet::gan
