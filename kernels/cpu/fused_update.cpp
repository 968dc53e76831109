#include "kernels/fused_update.hpp"

#include "kernels/cpu/adam.hpp"
#include "kernels/cpu/column_sums.hpp"
#include "kernels/cpu/loops.hpp"
#include "kernels/cpu/product.hpp"

namespace fillnet {
namespace {

// A tile of gradients takes at most a quarter of a 1 MB L2 cache.
constexpr int kTileSize = 64 * 1024;
constexpr int kMaxTileCols = 2048;

void update_weights(const FusedUpdate& k, const AdamStep& step, const cpu::Block& tile) {
  alignas(64) thread_local float gradients[kTileSize];
  const Matrix<float>& weights = k.weights.weights;
  const int stride = Shape{.cols = tile.cols}.stride();
  const Matmul product{.a = k.inputs, .transpose_a = true, .b = k.gradients, .output = weights};
  cpu::multiply_block(product, tile, gradients, stride);

  const float* const tile_gradients = gradients;
  cpu::vectorised([&] {
    for (int row = 0; row < tile.rows; ++row) {
      const size_t first = weights[tile.member * weights.rows + tile.first_row + row] -
                           weights.data + tile.first_col;
      cpu::adam_run(step, k.weights, first, stride,
                    tile_gradients + static_cast<size_t>(row) * stride);
    }
  });
}

void update_bias(const FusedUpdate& k, const AdamStep& step, const cpu::Block& tile) {
  const Matrix<float> sums{k.bias.weights.shape(), k.bias.gradients};
  cpu::sum_columns({.input = k.gradients, .sums = sums}, tile.member, tile.first_col, tile.cols);
  const size_t first = tile.member * sums.member_size() + tile.first_col;
  cpu::vectorised([&] { cpu::adam_run(step, k.bias, first, tile.cols, sums.data + first); });
}

}  // namespace

void run_on_cpu(const FusedUpdate& k, Share share) {
  const Shape shape = k.weights.weights;
  const int cols = std::min(shape.stride(), kMaxTileCols);
  const int across = divide_up(shape.cols, cols);

  // Tiles of one height, in a number that the threads can share evenly.
  const int threads = divide_up(share.threads, shape.members);
  const int most_rows = kTileSize / cols / 8 * 8;
  const int rows =
      round_up(divide_up(shape.rows, round_up(divide_up(shape.rows, most_rows), threads)), 8);
  const int down = divide_up(shape.rows, rows);

  const double operations = static_cast<double>(shape.member_size()) * (2 + k.inputs.rows / 32.);
  cpu::for_each_part(share, shape.members, down * across, operations, [&](int member, int index) {
    const int row = index / across * rows;
    const int col = index % across * cols;
    const cpu::Block tile{member, row, std::min(rows, shape.rows - row), col,
                          std::min(cols, shape.cols - col)};
    const AdamStep step = k.settings.after(k.steps[member]);
    update_weights(k, step, tile);
    if (row == 0) update_bias(k, step, tile);
  });
}

}  // namespace fillnet
