// Only the first pass over a row reads from memory. The later ones find it in the L1 cache.
#include "kernels/cuda/launch.cuh"
#include "kernels/cuda/quad.cuh"
#include "kernels/layer_norm.hpp"

namespace fillnet {
namespace cuda {

// The mean over a row of what terms(col) gives for the four columns from `col`.
template <class Terms>
__device__ float row_mean(int cols, Terms terms) {
  float sum = 0;
  for (int col = 4 * my_lane(); col < cols; col += 4 * row_lanes()) {
    const Quad quad = terms(col);
    for (int i = 0; i < 4; ++i) sum += col + i < cols ? quad[i] : 0;
  }
  return row_sum(sum) / static_cast<float>(cols);
}

__global__ void layer_norm(LayerNorm k) {
  const int row = my_row();
  if (row >= k.input.all_rows()) return;
  const int cols = k.input.cols;
  const float* const x = k.input[row];

  const float mean = row_mean(cols, [&](int col) { return load(x + col); });
  const float r = inverse_spread(row_mean(cols, [&](int col) {
    Quad squares = load(x + col);
    for (int i = 0; i < 4; ++i) squares[i] = (squares[i] - mean) * (squares[i] - mean);
    return squares;
  }));
  if (my_lane() == 0) k.inverse_spreads[row] = r;

  for (int col = 4 * my_lane(); col < cols; col += 4 * row_lanes()) {
    Quad y = load(x + col);
    for (int i = 0; i < 4; ++i) y[i] = (y[i] - mean) * r;
    store(k.output, x - k.input.data + col, y);
  }
}

__global__ void layer_norm_backward(LayerNormBackward k) {
  const int row = my_row();
  if (row >= k.gradient.all_rows()) return;
  const int cols = k.gradient.cols;
  const size_t start = k.gradient[row] - k.gradient.data;
  const float r = k.inverse_spreads[row];

  float sum_dy = 0;  // both sums in one pass
  float sum_dy_y = 0;
  for (int col = 4 * my_lane(); col < cols; col += 4 * row_lanes()) {
    const Quad y = load(k.output, start + col);
    const Quad dy = load(k.output_gradient, start + col);
    for (int i = 0; i < 4; ++i) {
      sum_dy += col + i < cols ? dy[i] : 0;
      sum_dy_y += col + i < cols ? dy[i] * y[i] : 0;
    }
  }
  const float mean_dy = row_sum(sum_dy) / static_cast<float>(cols);
  const float mean_dy_y = row_sum(sum_dy_y) / static_cast<float>(cols);

  for (int col = 4 * my_lane(); col < cols; col += 4 * row_lanes()) {
    const Quad y = load(k.output, start + col);
    const Quad dy = load(k.output_gradient, start + col);
    Quad dx = k.add_to_gradient ? load(k.gradient[row] + col) : Quad{};
    for (int i = 0; i < 4; ++i) dx[i] += layer_norm_gradient(dy[i], y[i], r, mean_dy, mean_dy_y);
    store(k.gradient[row] + col, dx);
    store(k.rounded, start + col, dx);
  }
}

}  // namespace cuda

void run_on_gpu(const LayerNorm& k, Gpu& gpu) {
  cuda::launch_per_wide_row(cuda::layer_norm, k.input, gpu, k);
}

void run_on_gpu(const LayerNormBackward& k, Gpu& gpu) {
  cuda::launch_per_wide_row(cuda::layer_norm_backward, k.gradient, gpu, k);
}

}  // namespace fillnet
