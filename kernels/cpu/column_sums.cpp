#include "kernels/cpu/column_sums.hpp"

#include "kernels/cpu/loops.hpp"

namespace fillnet {

void cpu::sum_columns(const ColumnSums& k, int member, int first_col, int cols) {
  float* const sums = k.sums[member] + first_col;
  if (!k.add_to_sums) std::fill_n(sums, cols, 0.f);
  with_type(k.input, [&](auto input) {
    vectorised([&] {
      // Several rows at a time keep several streams of memory going, and spare the sums some
      // stores. The processor cannot guess where the next rows' runs begin, so it is told.
      constexpr int kRows = 8;
      constexpr int kRun = 64 / sizeof *input.data;
      const size_t stride = input.stride();
      const int last = (member + 1) * input.rows;
      int row = member * input.rows;
      for (; row + kRows <= last; row += kRows) {
        const auto* const values = input[row] + first_col;
        const auto add = [&](int from, int to) {
#pragma omp simd
          for (int j = from; j < to; ++j) {
            float sum = sums[j];
            for (int i = 0; i < kRows; ++i) sum += values[i * stride + j];
            sums[j] = sum;
          }
        };
        int j = 0;
        for (; j + kRun <= cols; j += kRun) {
          for (int i = kRows; i < 2 * kRows; ++i) __builtin_prefetch(values + i * stride + j, 0, 2);
          add(j, j + kRun);
        }
        add(j, cols);
      }
      for (; row < last; ++row) {
        const auto* const values = input[row] + first_col;
#pragma omp simd
        for (int j = 0; j < cols; ++j) sums[j] += values[j];
      }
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
