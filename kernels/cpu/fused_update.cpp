#include "kernels/fused_update.hpp"

#include <numeric>

#include "kernels/cpu/adam.hpp"
#include "kernels/cpu/column_sums.hpp"
#include "kernels/cpu/loops.hpp"
#include "kernels/cpu/panels.hpp"
#include "kernels/cpu/product.hpp"

namespace fillnet {
namespace {

using cpu::kPanelCols;
using cpu::kTileRows;

constexpr int kMaxBlockCols = 1024;

size_t index_of(const FusedUpdate& k, const cpu::Block& block, int row) {
  const Matrix<float>& weights = k.weights.weights;
  return weights[block.member * weights.rows + row] - weights.data + block.first_col;
}

// Adam for some rows of weights, whose gradients lie `stride` apart.
void apply(const FusedUpdate& k, const AdamStep& step, const cpu::Block& band,
           const float* gradients, size_t stride) {
  const int cols = Shape{.cols = band.cols}.stride();
  cpu::vectorised([&] {
    for (int row = 0; row < band.rows; ++row) {
      cpu::adam_run(step, k.weights, index_of(k, band, band.first_row + row), cols,
                    gradients + row * stride);
    }
  });
}

// On any CPU: oneDNN fills a quarter of a 1 MB L2 cache with gradients, and then Adam takes them.
void update_in_turns(const FusedUpdate& k, const AdamStep& step, const cpu::Block& block) {
  constexpr int kBandSize = 64 * 1024;
  alignas(64) thread_local float gradients[kBandSize];
  const Matmul product{
      .a = k.inputs, .transpose_a = true, .b = k.gradients, .output = k.weights.weights};
  const int stride = Shape{.cols = block.cols}.stride();
  const int height =
      round_up(divide_up(block.rows, divide_up(block.rows, kBandSize / stride / 8 * 8)), 8);
  for (int row = 0; row < block.rows; row += height) {
    const cpu::Block band = block.some_rows(row, height);
    cpu::multiply_block(product, band, gradients, stride);
    apply(k, step, band, gradients, stride);
  }
}

// The product is bound by arithmetic and Adam by memory. So Adam's state for a band of eight rows
// is fetched while the band's gradients are multiplied, and neither unit waits for the other.
void update_overlapped(const FusedUpdate& k, const AdamStep& step, const cpu::Block& block) {
  constexpr int kStride = kMaxBlockCols + 16;  // so that the rows fall in different cache sets
  alignas(64) float gradients[kTileRows * kStride];
  const size_t pairs = divide_up(k.inputs.rows, 2);
  const int panels = divide_up(block.cols, kPanelCols);
  cpu::TwoRows* const x = cpu::scratch<cpu::TwoRows>((1 + panels) * pairs);
  const auto dy = [&](int panel) { return x + (1 + panel) * pairs; };
  for (int p = 0; p < panels; ++p)
    cpu::pack_panel(k.gradients.as<Bf16>(), block.member, block.first_col + p * kPanelCols, dy(p));

  const AdamTensor& state = k.weights;
  for (int row = 0; row < block.rows; row += kTileRows) {
    const cpu::Block band = block.some_rows(row, kTileRows);
    if (row % kPanelCols == 0) cpu::pack_panel(k.inputs.as<Bf16>(), band.member, band.first_row, x);
    for (int p = 0; p < panels; ++p) {
      const size_t first = index_of(k, band, band.first_row) + size_t{kPanelCols} * p;
      cpu::multiply_panels(
          {x, row % kPanelCols, dy(p), pairs, gradients + size_t{kPanelCols} * p, kStride},
          {{state.weights.data + first, state.means + first, state.squares + first},
           state.rounded + first,
           static_cast<size_t>(state.weights.stride())});
    }
    apply(k, step, band, gradients, kStride);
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
  // Past this batch the panels leave the L2 cache, and Adam is too little of the work to matter.
  constexpr int kMostOverlapped = 512;
  const bool overlaps = k.inputs.is_bf16 && k.inputs.rows <= kMostOverlapped && cpu::has_panels();

  // Blocks of one size, in a number that the threads can share evenly.
  const Shape shape = k.weights.weights;
  const int threads = divide_up(share.threads, shape.members);
  const int cols =
      round_up(divide_up(shape.cols, divide_up(shape.cols, kMaxBlockCols)), kPanelCols);
  const int across = divide_up(shape.cols, cols);
  const int rows = round_up(divide_up(shape.rows, threads / std::gcd(threads, across)), kTileRows);
  const int down = divide_up(shape.rows, rows);

  const double operations = static_cast<double>(shape.member_size()) * (2 + k.inputs.rows / 32.);
  cpu::for_each_part(share, shape.members, down * across, operations, [&](int member, int index) {
    const int row = index / across * rows;
    const int col = index % across * cols;
    const cpu::Block block{member, row, std::min(rows, shape.rows - row), col,
                           std::min(cols, shape.cols - col)};
    const AdamStep step = k.settings.after(k.steps[member]);
    overlaps ? update_overlapped(k, step, block) : update_in_turns(k, step, block);
    if (row == 0) update_bias(k, step, block);
  });
}

}  // namespace fillnet
