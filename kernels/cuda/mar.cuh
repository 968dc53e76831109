// The total of exp(-psi) over a column's rows, which blocks add up in parts.
#pragma once

#include "kernels/cuda/launch.cuh"
#include "kernels/mar.hpp"

namespace fillnet::cuda {

static_assert(Mar::kMostParts <= kBlock, "a thread reads one block's total");

// Every thread gets the merge of the block's sums: in registers within a warp, then through
// shared memory.
__device__ inline ExpSum block_merge(ExpSum mine) {
  __shared__ ExpSum of_warp[kBlock / kWarp];
  for (int distance = kWarp / 2; distance > 0; distance /= 2) {
    mine = mine.merged(
        {__shfl_xor_sync(~0u, mine.least, distance), __shfl_xor_sync(~0u, mine.sum, distance)});
  }
  __syncthreads();  // an earlier call may still be reading
  if (threadIdx.x % kWarp == 0) of_warp[threadIdx.x / kWarp] = mine;
  __syncthreads();
  ExpSum total = of_warp[0];
  for (int warp = 1; warp < kBlock / kWarp; ++warp) total = total.merged(of_warp[warp]);
  return total;
}

// Columns take turns at two lists, as a block writes its next total while others read the last.
__device__ inline ExpSum* block_totals(const Mar& k, int j) {
  return reinterpret_cast<ExpSum*>(k.totals[j % 2]);
}

}  // namespace fillnet::cuda
