#include "kernels/fused_update.hpp"

#include <numeric>

#include "kernels/cpu/adam.hpp"
#include "kernels/cpu/column_sums.hpp"
#include "kernels/cpu/loops.hpp"
#include "kernels/cpu/overlapped_update.hpp"

namespace fillnet {
namespace {

// On any CPU: oneDNN fills a quarter of a 1 MB L2 cache with gradients, and then Adam takes them.
void update_in_bands(const FusedUpdate& k, AdamStep step, const cpu::Block& block) {
  constexpr int kBandSize = 64 * 1024;
  alignas(64) thread_local float room[kBandSize];
  float* const gradients = room;
  const Matrix<float>& weights = k.weights.weights;
  const Matmul product{.a = k.inputs, .transpose_a = true, .b = k.gradients, .output = weights};
  const int cols = block.padded_cols();
  const int bands = divide_up(block.rows, kBandSize / cols / 8 * 8);
  const int height = round_up(divide_up(block.rows, bands), 8);

  for (int row = 0; row < block.rows; row += height) {
    const cpu::Block band = block.some_rows(row, height);
    cpu::multiply_block(product, band, gradients, cols);
    cpu::vectorised([&] {
      for (ptrdiff_t i = 0; i < band.rows; ++i) {
        cpu::adam_run(step, k.weights, band.start_in(weights) + i * weights.stride(), cols,
                      gradients + i * cols);
      }
    });
  }
}

void update_bias(const FusedUpdate& k, const AdamStep& step, const cpu::Block& block) {
  const Matrix<float> sums{k.bias.weights.shape(), k.bias.gradients};
  cpu::sum_columns({.input = k.gradients, .sums = sums}, block.member, block.first_col, block.cols);
  const size_t first = block.member * sums.member_size() + block.first_col;
  cpu::vectorised([&] { cpu::adam_run(step, k.bias, first, block.cols, sums.data + first); });
}

}  // namespace

void run_on_cpu(const FusedUpdate& k, Share share) {
  constexpr int kMaxBlockCols = 1024;

  // Blocks of one size, in a number that the threads can share evenly.
  const Shape shape = k.weights.weights;
  const int threads = divide_up(share.threads, shape.members);
  const int cols = round_up(divide_up(shape.cols, divide_up(shape.cols, kMaxBlockCols)), 32);
  const int across = divide_up(shape.cols, cols);
  const int rows = round_up(divide_up(shape.rows, threads / std::gcd(threads, across)), 8);
  const int down = divide_up(shape.rows, rows);

  const double operations = static_cast<double>(shape.member_size()) * (2 + k.inputs.rows / 32.);
  cpu::for_each_part(share, shape.members, down * across, operations, [&](int member, int index) {
    const int row = index / across * rows;
    const int col = index % across * cols;
    const cpu::Block block{member, row, std::min(rows, shape.rows - row), col,
                           std::min(cols, shape.cols - col)};
    const AdamStep step = k.settings.after(k.steps[member]);
    const auto update = cpu::can_overlap(k) ? cpu::update_overlapped : update_in_bands;
    update(k, step, block);
    if (row == 0) update_bias(k, step, block);
  });
}

}  // namespace fillnet
