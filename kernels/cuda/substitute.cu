#include "kernels/cuda/launch.cuh"
#include "kernels/cuda/quad.cuh"
#include "kernels/substitute.hpp"

namespace fillnet {
namespace cuda {

__global__ void substitute_cells(Substitute k) {
  const Place at = my_quad(k.output);
  if (!at.inside) return;
  const int2 place = at.row_and_col(k.output);
  const int row = at.member * k.output.rows + place.x;
  const auto read = [&](Matrix<const float> input, float otherwise) {
    if (!input) return Quad{otherwise, otherwise, otherwise, otherwise};
    return load(k.row_of(input, row) + place.y);
  };

  const Quad m = k.mask.cols == 1 ? read({}, *k.row_of(k.mask, row)) : read(k.mask, 0);
  const Quad x = read(k.kept, 0);
  const Quad y = read(k.substitutes, k.placeholder);
  Quad result = read(k.added, 0);
  for (int i = 0; i < 4; ++i) result[i] += substitute(x[i], m[i], y[i]);
  store(k.output, at.in_matrix, result);
}

}  // namespace cuda

void run_on_gpu(const Substitute& k, Gpu& gpu) {
  cuda::launch_per_quad(cuda::substitute_cells, k.output, gpu, k);
}

}  // namespace fillnet
