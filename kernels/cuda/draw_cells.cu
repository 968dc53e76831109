#include "kernels/cuda/launch.cuh"
#include "kernels/cuda/philox.cuh"
#include "kernels/draw_cells.hpp"

namespace fillnet {
namespace cuda {

template <class Head>
__global__ void draw_cells(DrawCells<Head> k) {
  const int row = my_row();
  if (row >= k.shown.all_rows()) return;
  const int member = row / k.shown.rows;
  for (int cell = my_lane(); cell < k.shown.cols; cell += kWarp) {
    if (k.turns[row][cell] != k.round) continue;
    const size_t first = 2 * (k.shown[row] - k.shown.member(member) + cell - cell % k.together);
    k.shown[row][cell] = draw_cell(k.head, row, cell, random_word(k.random, member, first),
                                   random_word(k.random, member, first + 1));
  }
}

}  // namespace cuda

void run_on_gpu(const DrawCells<TableHead>& k, Gpu& gpu) {
  cuda::launch_per_row(cuda::draw_cells<TableHead>, k.shown, gpu, k);
}

void run_on_gpu(const DrawCells<PixelHead>& k, Gpu& gpu) {
  cuda::launch_per_row(cuda::draw_cells<PixelHead>, k.shown, gpu, k);
}

}  // namespace fillnet
