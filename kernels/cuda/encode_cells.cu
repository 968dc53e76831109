#include "kernels/cuda/launch.cuh"
#include "kernels/cuda/quad.cuh"
#include "kernels/encode_cells.hpp"

namespace fillnet {
namespace cuda {

__device__ float feature_at(const EncodeCells& k, int row, int index) {
  if (index < k.filled.cols) return value_feature(k.filled[row][index]);
  index -= k.filled.cols;
  if (index < k.shown.cols) return flag_feature(k.shown[row][index], k.usual_flag);
  index -= k.shown.cols;
  if (index >= k.cells.cols) return 0;
  const float x = k.shown[row][k.cells[0][index]];
  return index < k.ramps ? ramp_feature(x, k.starts[0][index], k.slopes[0][index])
                         : level_feature(x, k.starts[0][index]);
}

__global__ void encode_cells(EncodeCells k) {
  const Place at = my_quad(k.features);
  if (!at.inside) return;
  const auto [row, col] = at.row_and_col(k.features);
  Quad features;
#pragma unroll
  for (int i = 0; i < 4; ++i)
    features[i] = feature_at(k, at.member * k.features.rows + row, col + i);
  store(k.features, at.in_matrix, features);
}

}  // namespace cuda

void run_on_gpu(const EncodeCells& k, Gpu& gpu) {
  cuda::launch_per_quad(cuda::encode_cells, k.features, gpu, k);
}

}  // namespace fillnet
