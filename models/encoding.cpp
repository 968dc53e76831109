#include "models/encoding.hpp"

#include "models/rows.hpp"

namespace fillnet {

Encoding::Encoding(Schema schema, Scaling scaling)
    : schema_(std::move(schema)), scaling_(std::move(scaling)), first_feature_{0} {
  for (const int levels : schema_.levels)
    first_feature_.push_back(features() + std::max(levels, 1));
}

int Encoding::features_of(const Schema& schema) {
  int features = 0;
  for (const int levels : schema.levels) features += std::max(levels, 1);
  return features;
}

void Encoding::encode(std::span<const double> row, float* features) const {
  std::fill_n(features, this->features(), 0.f);
  for (int j = 0; j < cells(); ++j) {
    if (is_hole(row[j])) continue;
    if (schema_.levels[j] == 0) {
      features[first_feature_[j]] = scaling_.to_network(j, row[j]);
    } else {
      features[first_feature_[j] + static_cast<int>(row[j])] = 1;
    }
  }
}

void Encoding::decode(const float* features, std::span<double> row) const {
  for (int j = 0; j < cells(); ++j) {
    if (!is_hole(row[j])) continue;
    const float* const first = features + first_feature_[j];
    const int levels = schema_.levels[j];
    row[j] = levels == 0 ? scaling_.from_network(j, *first)
                         : static_cast<double>(std::max_element(first, first + levels) - first);
  }
}

Buffer<float> Encoding::upload_features(Stream& stream, const Data& data,
                                        std::span<const int> rows) const {
  return upload_rows(stream, rows, features(), [&](int row, float* to) { encode(data[row], to); });
}

Buffer<float> Encoding::upload_masks(Stream& stream, const Data& data,
                                     std::span<const int> rows) const {
  return upload_rows(stream, rows, cells(), [&](int row, float* to) {
    std::ranges::transform(data[row], to, [](double value) { return is_hole(value) ? 0.f : 1.f; });
  });
}

Buffer<int> Encoding::upload_cell_of_feature(Stream& stream) const {
  if (features() == cells()) return {};
  std::vector<int> cell_of_feature;
  for (int j = 0; j < cells(); ++j) cell_of_feature.resize(first_feature_[j + 1], j);
  return {stream, {1, 1, features()}, cell_of_feature};
}

}  // namespace fillnet
