#include "kernels/substitute.hpp"

#include "kernels/cpu/loops.hpp"

namespace fillnet {
namespace {

template <class T>
void substitute_rows(const Substitute& k, Matrix<T> output, int first, int last) {
  // Rows of constants stand in for absent inputs, which leaves a loop with no branch.
  const size_t cols = output.cols;
  float* const zeros = cpu::scratch<float>(3 * cols);
  float* const placeholders = zeros + cols;
  float* const weights = placeholders + cols;
  if (!k.kept) std::fill_n(zeros, cols, 0.f);
  if (!k.substitutes) std::fill_n(placeholders, cols, k.placeholder);

  for (int row = first; row < last; ++row) {
    const float* m = k.row_of(k.mask, row);
    if (k.mask.cols == 1) m = std::fill_n(weights, cols, *m) - cols;
    const float* const x = k.kept ? k.row_of(k.kept, row) : zeros;
    const float* const y = k.substitutes ? k.row_of(k.substitutes, row) : placeholders;
    const float* const added = k.added ? k.added[row] : nullptr;
    T* const to = output[row];
    cpu::with_constant(added != nullptr, [&](auto adds) {
#pragma omp simd
      for (size_t j = 0; j < cols; ++j)
        to[j] = substitute(x[j], m[j], y[j]) + (adds ? added[j] : 0);
    });
  }
}

}  // namespace

void run_on_cpu(const Substitute& k, Share share) {
  cpu::with_type(k.output, [&](auto output) {
    cpu::for_each_block(share, output, 16,
                        [&](int, int first, int last) { substitute_rows(k, output, first, last); });
  });
}

}  // namespace fillnet
