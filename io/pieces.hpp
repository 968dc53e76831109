// A file is read and written in pieces of consecutive rows, a few at once, so that its size does
// not matter. A small file is one piece.
#pragma once

#include <algorithm>
#include <functional>
#include <vector>

#include "io/frame.hpp"

namespace fillnet {

// Some rows' cells, as a Frame has them.
struct Block {
  std::vector<double> values;
  std::vector<bool> kept;

  // Marks one of `size` cells as "not applicable".
  void keep(size_t cell, size_t size) {
    kept.resize(size);
    kept[cell] = true;
  }

  // Appends `count` cells of others.
  void append(const std::vector<double>& values, const std::vector<bool>& kept, size_t first,
              size_t count);
};

// Whether a row of the file is wanted.
using RowTest = std::function<bool(int row)>;
inline bool any_row(int) { return true; }

// Each thread holds a piece, and more than these would cost more memory than they save time.
inline constexpr int kMostPieceThreads = 8;

// Calls work(0) to work(count - 1), each on a thread. Throws the error of the first that fails.
void side_by_side(int count, const std::function<void(int)>& work);

// Calls take(make(k)) for each k from 0 to count - 1. Several are made at once, and are then taken
// in order on the calling thread.
template <class Make, class Take>
void for_each_piece(int count, int threads, Make make, Take take) {
  threads = std::min(threads, kMostPieceThreads);
  for (int first = 0; first < count; first += threads) {
    std::vector<decltype(make(0))> made(std::min(threads, count - first));
    side_by_side(static_cast<int>(made.size()), [&](int i) { made[i] = make(first + i); });
    for (auto& piece : made) take(std::move(piece));
  }
}

}  // namespace fillnet
