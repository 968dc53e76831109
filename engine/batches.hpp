// The endless sequence of batches that a stage trains on, and the count of its steps.
//
// Each member goes through its own list of rows in a fresh random order every epoch. A batch may
// straddle two epochs, so all are full. The order of many epochs is dealt at once and kept on the
// device, where a replayed step finds its rows from the step count alone.
//
// In a team, every rank deals the same order, and takes its own part of each batch.
#pragma once

#include <vector>

#include "engine/buffer.hpp"
#include "kernels/batch.hpp"
#include "kernels/team.hpp"

namespace fillnet {

// For each member, row numbers of the data. All the lists have one length.
using RowLists = std::vector<std::vector<int>>;

class Batches {
 public:
  // `size` is that of this rank's part.
  Batches(Stream&, const RowLists&, int size, int planned_steps, Random, const Team* = nullptr);

  // Between steps: moves to this step. Returns how many can be taken before the next call.
  int seek(int step);

  // Within a step.
  // A step may use its batch in several rounds, of which a rank then needs its part of each.
  void gather(Matrix<const float> data, Matrix<float> batch, int rounds = 1) const;
  void advance() const { stream_.run(Tick{steps_.data, members()}); }
  BatchRows rows() const { return rows_from(rank_ * size_); }

  // A source whose draws are new at every step.
  Random random(std::string_view purpose) const;

  const uint32_t* steps() const { return steps_.data; }
  int members() const { return lists_.members; }
  int size() const { return size_; }

 private:
  BatchRows rows_from(int slot) const {
    return {{order_.shape(), order_.data + slot}, steps_.data, whole_size_};
  }

  Stream& stream_;
  int size_;
  int whole_size_;  // over all the ranks
  int rank_;
  Random random_;
  Buffer<int> lists_, order_;
  Buffer<uint32_t> steps_;
  int dealt_ = -1;  // which stretch of the sequence `order_` holds
};

}  // namespace fillnet
