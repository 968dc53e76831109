// The MAR recursion of kernels/mar.hpp. Each column needs three things in turn: every row's psi,
// the total of exp(-psi) over the rows, and the draws. The next column must wait for all three.
#include <algorithm>

#include "bench/ladder/ladder.hpp"
#include "bench/ladder/threads.cuh"
#include "kernels/cuda/mar.cuh"
#include "kernels/cuda/philox.cuh"

namespace fillnet::ladder {
namespace {

struct Pass {
  Mar mar;
  int column;
  int parts;  // of the total, one for each block that adds it up
};

__device__ float term(const Mar& k, int j, int row) {
  return k.column(j).term(k.values[j][row], k.mask[j][row]);
}

__global__ void psi_from_scratch(Pass pass) {
  const int row = my_x();
  if (row >= pass.mar.values.cols) return;
  float psi = 0;
  for (int j = 0; j < pass.column; ++j) psi += term(pass.mar, j, row);
  pass.mar.psi.data[row] = psi;
}

__global__ void psi_from_last_column(Pass pass) {
  const int row = my_x();
  if (row >= pass.mar.values.cols) return;
  float& psi = pass.mar.psi.data[row];
  psi = pass.column == 0 ? 0 : psi + term(pass.mar, pass.column - 1, row);
}

__global__ void add_up_parts(Pass pass) {
  const Mar& k = pass.mar;
  ExpSum part = ExpSum::of_nothing();
  for (int row = my_x(); row < k.values.cols; row += pass.parts * kBlock) {
    part = part.merged({k.psi.data[row], 1});
  }
  part = cuda::block_merge(part);
  if (threadIdx.x == 0) cuda::block_totals(k, pass.column)[blockIdx.x] = part;
}

__global__ void draw_column(Pass pass) {
  const auto& [k, j, parts] = pass;
  const bool has_part = static_cast<int>(threadIdx.x) < parts;
  const ExpSum total =
      cuda::block_merge(has_part ? cuda::block_totals(k, j)[threadIdx.x] : ExpSum::of_nothing());
  const int row = my_x();
  if (row >= k.values.cols) return;
  const float chance = k.chance_factor(j, total) * fast_exp(total.least - k.psi.data[row]);
  const uint32_t word = cuda::random_word(k.random, 0, k.first_word(j, row));
  k.mask[j][row] = draw_mar_cell(chance, static_cast<uint16_t>(word >> (row % 2 * 16)));
}

void column_by_column(void (*find_psi)(Pass), int parts, const Mar& k, Gpu& gpu) {
  for (int j = 0; j < k.values.rows; ++j) {
    const Pass pass{k, j, parts};
    launch_threads(find_psi, k.values.cols, kBlock, gpu, pass);
    launch_threads(add_up_parts, parts * kBlock, kBlock, gpu, pass);
    launch_threads(draw_column, k.values.cols, kBlock, gpu, pass);
  }
}

// The equations as they are printed.
// Limit: psi is summed afresh for each column, so the work grows with the square of their number.
void literal(const Mar& k, Gpu& gpu) { column_by_column(psi_from_scratch, 1, k, gpu); }

// Fix: each row keeps its psi, and adds one term for each column.
// Limit: a single block adds up the total while the rest of the GPU waits.
void running_psi(const Mar& k, Gpu& gpu) { column_by_column(psi_from_last_column, 1, k, gpu); }

// Fix: many blocks each add up a part, and whoever needs the total merges the parts.
// Limit: three launches for a column, each with so little to do that starting it is the cost.
void total_in_parts(const Mar& k, Gpu& gpu) {
  const int parts = std::min(divide_up(k.values.cols, kBlock), Mar::kMostParts);
  column_by_column(psi_from_last_column, parts, k, gpu);
}

}  // namespace

// The top is kernels/cuda/mar.cu.
// Fix: the thread that draws a cell knows its row's next psi, so it adds to the next total at once.
// Limit: the one launch that is left, which is the barrier between columns.
std::vector<Rung<Mar>> mar_rungs() {
  return {{"literal", literal},
          {"running_psi", running_psi},
          {"total_in_parts", total_in_parts},
          {"launch_per_column", run_on_gpu}};
}

}  // namespace fillnet::ladder
