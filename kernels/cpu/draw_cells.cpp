#include "kernels/draw_cells.hpp"

#include "kernels/cpu/loops.hpp"
#include "kernels/cpu/philox.hpp"

namespace fillnet {
namespace {

template <class Head>
void draw_cells(const DrawCells<Head>& k, Share share) {
  cpu::for_each_row(share, k.shown, [&](int member, int row) {
    const int* const turns = k.turns[row];
    if (std::count(turns, turns + k.shown.cols, k.round) == 0) return;
    uint32_t* const words = cpu::scratch<uint32_t>(size_t{2} * k.shown.stride());
    cpu::random_words(k.random, member, 2 * (k.shown[row] - k.shown.member(member)),
                      2 * k.shown.cols, words);
    for (int cell = 0; cell < k.shown.cols; ++cell) {
      if (turns[cell] != k.round) continue;
      const uint32_t* const pair = words + size_t{2} * (cell - cell % k.together);
      k.shown[row][cell] = draw_cell(k.head, row, cell, pair[0], pair[1]);
    }
  });
}

}  // namespace

void run_on_cpu(const DrawCells<TableHead>& k, Share share) { draw_cells(k, share); }
void run_on_cpu(const DrawCells<PixelHead>& k, Share share) { draw_cells(k, share); }

}  // namespace fillnet
