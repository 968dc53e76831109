#include "kernels/cpu/column_sums.hpp"

#include "kernels/cpu/loops.hpp"

namespace fillnet {
namespace {

template <int kRows, class T>
void add_rows(const T* values, size_t gap, int cols, float* sums) {
#pragma omp simd
  for (int j = 0; j < cols; ++j) {
    float sum = values[j];
    for (int i = 1; i < kRows; ++i) sum += values[i * gap + j];
    sums[j] += sum;
  }
}

// One stream of reads cannot keep the memory busy. So the rows are cut into four runs that are read
// side by side: unlike neighbouring rows, those are long enough for the processor to fetch ahead.
void add_up(Operand input, int first_row, int rows, int first_col, int cols, float* sums) {
  constexpr int kRuns = 4;
  const int run = rows / kRuns;
  cpu::with_type(input, [&](auto typed) {
    cpu::vectorised([&] {
      const size_t gap = static_cast<size_t>(run) * typed.stride();
      for (int i = 0; i < run; ++i)
        add_rows<kRuns>(typed[first_row + i] + first_col, gap, cols, sums);
      for (int i = kRuns * run; i < rows; ++i)
        add_rows<1>(typed[first_row + i] + first_col, 0, cols, sums);
    });
  });
}

}  // namespace

void cpu::sum_columns(const ColumnSums& k, int member, int first_col, int cols) {
  float* const sums = k.sums[member] + first_col;
  if (!k.add_to_sums) std::fill_n(sums, cols, 0.f);
  add_up(k.input, member * k.input.rows, k.input.rows, first_col, cols, sums);
}

// Threads take slabs of whole rows, whose sums are then added. The slabs follow from the shape
// alone, so the result is the same on any number of threads.
void run_on_cpu(const ColumnSums& k, Share share) {
  const Shape shape = k.input;
  const int cols = shape.stride();
  const int rows = std::max({64, (1 << 16) / cols, divide_up(shape.rows, 64)});
  const Shape slabs{shape.members, divide_up(shape.rows, rows), shape.cols};
  const Matrix<float> partial{slabs, cpu::scratch<float>(slabs.size())};

  cpu::for_each_part(share, shape.members, slabs.rows, static_cast<double>(shape.member_size()),
                     [&](int member, int slab) {
                       float* const sums = partial[member * slabs.rows + slab];
                       std::fill_n(sums, cols, 0.f);
                       add_up(k.input, member * shape.rows + slab * rows,
                              std::min(rows, shape.rows - slab * rows), 0, cols, sums);
                     });
  cpu::for_each_part(share, shape.members, 1, static_cast<double>(slabs.member_size()),
                     [&](int member, int) {
                       cpu::sum_columns({partial, k.add_to_sums, k.sums}, member, 0, cols);
                     });
}

}  // namespace fillnet
