// One round of a joint random draw: the holes whose turn it is get a value from the head's
// distribution, which the network then sees in the next round.
//
// Element i of a member takes words 2i and 2i + 1, or those of the first cell of its group.
#pragma once

#include "kernels/pixel_head.hpp"
#include "kernels/table_head.hpp"

namespace fillnet {

FILLNET_HOST_DEVICE inline float draw_cell(const TableHead& head, int row, int cell,
                                           uint32_t first_word, uint32_t second_word) {
  if (cell >= head.numbers()) return static_cast<float>(head.category(row, cell).draw(first_word));
  const float reach = head.reaches ? head.reaches[0][cell] : kNoLimit;
  return head.number(row, cell).draw(first_word, second_word, reach);
}

FILLNET_HOST_DEVICE inline float draw_cell(const PixelHead& head, int row, int cell, uint32_t word,
                                           uint32_t) {
  return head.pixel(row, cell).draw(word);
}

template <class Head>
struct DrawCells {
  Head head;
  Matrix<const int> turns;  // for each cell, the round in which it is drawn
  int round = 0;
  Random random;
  Matrix<float> shown;
  int together = 1;  // neighbouring cells that share their noise
};

void run_on_cpu(const DrawCells<TableHead>&, Share);
void run_on_gpu(const DrawCells<TableHead>&, Gpu&);
void run_on_cpu(const DrawCells<PixelHead>&, Share);
void run_on_gpu(const DrawCells<PixelHead>&, Gpu&);

}  // namespace fillnet
