// Forming batches on the device, so that a step needs nothing from the host.
#pragma once

#include "kernels/backend.hpp"
#include "kernels/matrix.hpp"
#include "kernels/random.hpp"

namespace fillnet {

// Which rows of the data make up each member's batch at the current step.
struct BatchRows {
  Matrix<const int> order;  // per member, one row: the data's row numbers, batch after batch
  const uint32_t* steps = nullptr;  // on the device, one per member
  int size = 0;

  constexpr int row(int member, int slot) const {
    const uint32_t batch = steps[member] % (order.cols / size);
    return order[member][batch * size + slot];
  }
};

// batch[member][slot] = data[rows.row(member, slot)]. Memory-bound: 8 bytes per element.
struct Gather {
  Matrix<const float> data;  // one member, which all share
  BatchRows rows;
  Matrix<float> batch;
};

// Counts a step for each member. It is the last kernel of every step.
struct Tick {
  uint32_t* steps = nullptr;
  int members = 0;
};

void run_on_cpu(const Gather&, Share);
void run_on_gpu(const Gather&, Gpu&);
void run_on_cpu(const Tick&, Share);
void run_on_gpu(const Tick&, Gpu&);

}  // namespace fillnet
