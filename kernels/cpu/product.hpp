// One block of a matrix product, by oneDNN on the calling thread.
//
// The kernels deal out blocks to threads themselves. That lets one thread run a whole member, and
// lets Adam take a block of gradients while it is still in the cache.
#pragma once

#include <algorithm>

#include "kernels/matmul.hpp"

namespace fillnet::cpu {

struct Block {
  int member;
  int first_row, rows;
  int first_col, cols;

  // Up to `count` of its rows, after the first `skipped`.
  Block some_rows(int skipped, int count) const {
    return {member, first_row + skipped, std::min(count, rows - skipped), first_col, cols};
  }

  int padded_cols() const { return Shape{.cols = cols}.stride(); }
  size_t start_in(Shape matrix) const {
    return member * matrix.member_size() + static_cast<size_t>(first_row) * matrix.stride() +
           first_col;
  }
};

// Writes the block of the product to `to`, whose rows are `to_stride` elements apart.
void multiply_block(const Matmul&, const Block&, void* to, int to_stride);

}  // namespace fillnet::cpu
