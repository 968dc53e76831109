#include "kernels/cpu/column_sums.hpp"

#include "kernels/cpu/loops.hpp"

namespace fillnet {
namespace {

// Several rows at a time keep several streams of memory going, and spare the sums some stores. The
// processor cannot guess where the next rows begin, so it is told.
template <int kRows, class T>
void add_rows(const T* values, size_t stride, int cols, float* sums) {
  const auto add = [&](int from, int to) {
#pragma omp simd
    for (int j = from; j < to; ++j) {
      float sum = sums[j];
      for (int i = 0; i < kRows; ++i) sum += values[i * stride + j];
      sums[j] = sum;
    }
  };
  constexpr int kLine = 64 / sizeof(T);
  int j = 0;
  for (; j + kLine <= cols; j += kLine) {
    for (int i = kRows; i < 2 * kRows; ++i) __builtin_prefetch(values + i * stride + j, 0, 2);
    add(j, j + kLine);
  }
  add(j, cols);
}

}  // namespace

void cpu::sum_columns(const ColumnSums& k, int member, int first_col, int cols) {
  float* const sums = k.sums[member] + first_col;
  if (!k.add_to_sums) std::fill_n(sums, cols, 0.f);
  with_type(k.input, [&](auto input) {
    vectorised([&] {
      const int last = (member + 1) * input.rows;
      int row = member * input.rows;
      for (; row + 8 <= last; row += 8)
        add_rows<8>(input[row] + first_col, input.stride(), cols, sums);
      for (; row < last; ++row) add_rows<1>(input[row] + first_col, input.stride(), cols, sums);
    });
  });
}

void run_on_cpu(const ColumnSums& k, Share share) {
  const int cols = k.input.stride();
  const int width = round_up(divide_up(cols, share.threads), 64);
  cpu::for_each_part(share, k.input.members, divide_up(cols, width),
                     static_cast<double>(k.input.member_size()), [&](int member, int part) {
                       cpu::sum_columns(k, member, part * width,
                                        std::min(width, cols - part * width));
                     });
}

}  // namespace fillnet
