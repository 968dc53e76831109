// Between cells and the features that an autoencoder reads and writes.
//
// A table's numbers are standardised and its categories one-hot. An image's pixels share one scale,
// from 0 to 1. The features of a hole are zeros.
#pragma once

#include <span>
#include <vector>

#include "engine/buffer.hpp"
#include "models/scaling.hpp"

namespace fillnet {

class Encoding {
 public:
  Encoding(Schema, Scaling);

  static int features_of(const Schema&);

  int cells() const { return schema_.columns(); }
  int features() const { return first_feature_.back(); }
  int first_feature(int cell) const { return first_feature_[cell]; }
  const Schema& schema() const { return schema_; }
  const Scaling& scaling() const { return scaling_; }

  void encode(std::span<const double> row, float* features) const;

  // Fills the row's holes from a network's output. A category takes its largest feature.
  void decode(const float* features, std::span<double> row) const;

  Buffer<float> upload_features(Stream&, const Data&, std::span<const int> rows) const;
  Buffer<float> upload_masks(Stream&, const Data&, std::span<const int> rows) const;

  // For the Corrupt kernel. Empty if every cell is one feature.
  Buffer<int> upload_cell_of_feature(Stream&) const;

 private:
  Schema schema_;
  Scaling scaling_;
  std::vector<int> first_feature_;  // of each cell, and then the total
};

}  // namespace fillnet
