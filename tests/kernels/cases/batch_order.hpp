// Which rows of the data a case's batch is made of.
#pragma once

#include "kernels/batch.hpp"
#include "tests/kernels/cases/trial.hpp"

namespace fillnet::testing {

class BatchOrder {
 public:
  // Scattered, and without repeats that a cache could serve.
  BatchOrder(Trial& t, int data_rows)
      : size_(t.shape().rows),
        steps_(t.steps()),
        order_(t.input({t.shape().members, 1, kBatches * size_}, Type::int32,
                       [=](At at) { return std::fmod(7919. * at.col + at.member, data_rows); })) {}

  BatchRows rows() const { return {order_, steps_, size_}; }

  int source(At at) const {
    const int first = static_cast<int>(steps_(0, 0, at.member)) % kBatches * size_;
    return static_cast<int>(order_(at.member, 0, first + at.row));
  }

 private:
  static constexpr int kBatches = 3;  // fewer than the steps taken, so the order wraps round

  int size_;
  const Array& steps_;
  const Array& order_;
};

}  // namespace fillnet::testing
