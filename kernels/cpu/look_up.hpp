// to[j] = row[cells[j]], for many rows and one list of cells. Use it from vectorised code.
//
// Neighbouring entries mostly read neighbouring cells. Sixteen whose cells lie within a window of
// sixteen take one load and one shuffle, in place of a load each. Only AVX-512 has such a shuffle.
#pragma once

#include "kernels/cpu/loops.hpp"

namespace fillnet::cpu {

class LookUp {
 public:
  // It takes the thread's scratch<int>.
  LookUp(Matrix<const int> cells, int row_stride)
      : cells_(cells.data),
        entries_(cells.cols),
        windows_(scratch<int>(divide_up(entries_, kWindow))) {
    const bool can_shuffle = best_vectors() == Vectors::avx512;
    for (int first = 0; first < entries_; first += kWindow) {
      int low = cells_[first];
      int high = low;
      for (int j = first; j < std::min(first + kWindow, entries_); ++j) {
        low = std::min(low, cells_[j]);
        high = std::max(high, cells_[j]);
      }
      low = std::min(low, row_stride - kWindow);
      const bool fits = low >= 0 && high < low + kWindow && first + kWindow <= cells.stride();
      windows_[first / kWindow] = can_shuffle && fits ? low : kNoWindow;
    }
  }

  // `to` needs room for the cells' padding too. Each value passes through `finish`.
  template <class Finish = std::identity>
  void operator()(const float* row, float* to, Finish finish = {}) const {
    const LookUp self = *this;  // whose members no store can change
    for (int first = 0; first < self.entries_; first += kWindow) {
#if __has_builtin(__builtin_shuffle)
      using Floats [[gnu::vector_size(4 * kWindow), gnu::aligned(4), gnu::may_alias]] = float;
      using Ints [[gnu::vector_size(4 * kWindow), gnu::aligned(4), gnu::may_alias]] = int;
      if (const int window = self.windows_[first / kWindow]; window != kNoWindow) {
        *reinterpret_cast<Floats*>(to + first) =
            __builtin_shuffle(*reinterpret_cast<const Floats*>(row + window),
                              *reinterpret_cast<const Ints*>(self.cells_ + first) - window);
#pragma omp simd
        for (int j = 0; j < kWindow; ++j) to[first + j] = finish(to[first + j]);
        continue;
      }
#endif
      for (int j = first; j < std::min(first + kWindow, self.entries_); ++j)
        to[j] = finish(row[self.cells_[j]]);
    }
  }

 private:
  static constexpr int kWindow = 16;
  static constexpr int kNoWindow = -1;

  const int* cells_;
  int entries_;
  int* windows_;
};

}  // namespace fillnet::cpu
