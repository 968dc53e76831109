// Brings one share of the data after another into the rows that a stage trains on.
//
// On a GPU, the host reads the next share while the device works on this one.
#pragma once

#include <future>

#include "engine/buffer.hpp"
#include "models/model.hpp"

namespace fillnet {

class Feed {
 public:
  using Write = std::function<void(std::span<const double> row, float* cells)>;

  // `cells` has the rows of `first`, as `write` puts them.
  Feed(Stream&, const Shares&, const Data& first, Write, Matrix<float> cells);

  // Makes these rows stay on the device throughout, as those of a validation must.
  void pin(std::span<const int> rows);

  // Pins and returns an even spread of the rows: all of them, if there is only one share.
  std::vector<int> pin_some(std::vector<int> rows);

  // For Stage::before_epoch. Empty if there is only one share.
  std::function<void(int epoch, int epochs)> before_epoch();

 private:
  std::vector<float> read(int share) const;
  void bring(int epoch, int epochs);

  Stream& stream_;
  const Shares& shares_;
  const Data& first_;
  Write write_;
  Matrix<float> cells_;
  std::vector<bool> is_pinned_;
  int share_ = 0;                         // which the device has
  std::future<std::vector<float>> next_;  // last, since its thread uses the rest
};

}  // namespace fillnet
