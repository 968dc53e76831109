// A thread takes four channels of one square.
#include "kernels/cuda/launch.cuh"
#include "kernels/cuda/quad.cuh"
#include "kernels/max_pool.hpp"

namespace fillnet {
namespace cuda {

struct SquareOfQuads {
  size_t places[4];
  Quad a, b, c, d;

  __device__ SquareOfQuads(ImageShape size, const Operand& input, int2 pooled) {
    const int pixel = pooled.y / size.channels;
    const int across = divide_up(size.width, 2);
    const PoolSquare square(size, pixel / across, pixel % across);
    const size_t start = static_cast<size_t>(pooled.x) * input.stride() + pooled.y % size.channels;
    FILLNET_UNROLL
    for (int corner = 0; corner < 4; ++corner) places[corner] = start + square.corners[corner];
    a = load(input, places[0]);
    b = load(input, places[1]);
    c = load(input, places[2]);
    d = load(input, places[3]);
  }
};

__global__ void max_pool(MaxPool k) {
  const Place at = my_quad(k.output);
  if (!at.inside) return;
  const SquareOfQuads s(k.size, k.input, at.row_and_col(k.output));
  Quad largest;
  for (int i = 0; i < 4; ++i) largest[i] = largest_of(s.a[i], s.b[i], s.c[i], s.d[i]);
  store(k.output, at.in_matrix, largest);
}

__global__ void max_pool_backward(MaxPoolBackward k) {
  const Place at = my_quad(k.output_gradient);
  if (!at.inside) return;
  const SquareOfQuads s(k.size, k.input, at.row_and_col(k.output_gradient));
  const Quad from = load(k.output_gradient, at.in_matrix);
  float to[4][4];  // by channel and corner
  for (int i = 0; i < 4; ++i) hand_to_largest(from[i], s.a[i], s.b[i], s.c[i], s.d[i], to[i]);
  FILLNET_UNROLL
  for (int corner = 3; corner >= 0; --corner) {  // a pixel named twice keeps its first result
    store(k.input_gradient, s.places[corner],
          {to[0][corner], to[1][corner], to[2][corner], to[3][corner]});
  }
}

}  // namespace cuda

void run_on_gpu(const MaxPool& k, Gpu& gpu) {
  cuda::launch_per_quad(cuda::max_pool, k.output, gpu, k);
}

void run_on_gpu(const MaxPoolBackward& k, Gpu& gpu) {
  cuda::launch_per_quad(cuda::max_pool_backward, k.output_gradient, gpu, k);
}

}  // namespace fillnet
