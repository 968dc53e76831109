// Several epochs' worth of row numbers at once: copies of a list, each in a random order.
//
// Place i of a member's output gets random word i as its key, and each copy is sorted by key, with
// ties left in order. Unlike a Fisher-Yates shuffle that runs in parallel, and any stable sort
// gives the same answer: Thrust's on the GPU, a radix sort on the CPU. It allocates, so it runs
// between steps and never inside a graph.
#pragma once

#include "kernels/backend.hpp"
#include "kernels/matrix.hpp"
#include "kernels/random.hpp"

namespace fillnet {

struct Shuffle {
  Matrix<const int> list;  // per member, one row
  Random random;
  Matrix<int> order;  // per member, one row, a whole number of times as long
};

void run_on_cpu(const Shuffle&, Share);
void run_on_gpu(const Shuffle&, Gpu&);

}  // namespace fillnet
