#include "kernels/cpu/column_sums.hpp"

#include "kernels/cpu/loops.hpp"

namespace fillnet {

void cpu::sum_columns(const ColumnSums& k, int member, int first_col, int cols) {
  float* const sums = k.sums[member] + first_col;
  if (!k.add_to_sums) std::fill_n(sums, cols, 0.f);
  with_type(k.input, [&](auto input) {
    vectorised([&] {
      for (int row = member * input.rows; row < (member + 1) * input.rows; ++row) {
        const auto* values = input[row] + first_col;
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
