// The rows that the GANs work on. Their generators end in a sigmoid, so every feature runs from 0
// to 1: an Encoding's features, scaled by their observed range.
#pragma once

#include "engine/batches.hpp"
#include "models/encoding.hpp"

namespace fillnet::gan {

class Features {
 public:
  explicit Features(const Data&);
  Features(const Schema&, const Tensors&);

  int count() const { return encoding_.features(); }
  const std::optional<ImageShape>& image() const { return encoding_.schema().image; }

  // What goes missing as one: a pixel with all its channels, or a column with all its levels.
  int cells() const { return static_cast<int>(first_feature_.size()) - 1; }
  const std::vector<int>& first_feature() const { return first_feature_; }  // and then the total

  // A hole's features are zeros. A pixel is a hole if any of its channels is.
  void encode(std::span<const double> row, float* features) const;
  void encode_mask(std::span<const double> row, float* cells) const;
  void fill_holes(std::span<const float> features, std::span<double> row) const;

  void save(Tensors&) const;

 private:
  explicit Features(Encoding);

  Encoding encoding_;
  std::vector<int> first_feature_;
  std::vector<double> lows_, spans_;
};

struct TrainingSet {
  TrainingSet(Stream&, const Features&, const Data&, std::span<const int> rows);

  Buffer<float> values, cell_masks;
  std::vector<float> means;  // of each feature's observed values
  float observed_share = 0;
};

// Some incomplete rows on the device. In a mask, 1 is observed and 0 a hole.
class Batch {
 public:
  Batch(Stream&, const Features&, int rows);

  void gather(const Batches&, const TrainingSet&, int rounds = 1) const;
  void spread(Matrix<const float> cell_chances, Matrix<float> feature_mask) const;

  // The mask, less a random share of its observed cells. It is valid until the next call.
  Matrix<float> withhold(float share, Random, int first_row, int rows) const;
  Matrix<float> withhold(float share, Random random) const {
    return withhold(share, random, 0, mask.rows);
  }

  Buffer<float> values, cell_mask, mask;

 private:
  Stream& stream_;
  Buffer<int> cell_of_feature_;
  Buffer<float> thinned_cells_, thinned_;
};

}  // namespace fillnet::gan
