#include "kernels/cuda/launch.cuh"
#include "kernels/cuda/philox.cuh"
#include "kernels/fill.hpp"

namespace fillnet {
namespace cuda {

__global__ void fill_random(FillRandom k) {
  const Place at = my_quad(k.output);
  if (!at.inside) return;
  const size_t first = k.random.start(k.output.member_size()) + at.in_member;
  store(k.output, at.in_matrix, draw_quad(k.distribution, k.random, at.member, first));
}

__global__ void convert(Convert k) {
  const Place at = my_quad(k.output);
  if (at.inside) store(k.output, at.in_matrix, load(k.input, at.in_matrix));
}

__global__ void average(Average k) {
  const Place at = my_quad(k.average);
  if (!at.inside) return;
  const Quad values = load(k.values.data + at.in_matrix);
  Quad result = load(k.average.data + at.in_matrix);
  for (int i = 0; i < 4; ++i) result[i] = k.at(values[i], result[i]);
  store(k.average.data + at.in_matrix, result);
}

}  // namespace cuda

void run_on_gpu(const Average& k, Gpu& gpu) {
  cuda::launch_per_quad(cuda::average, k.average, gpu, k);
}

void run_on_gpu(const FillRandom& k, Gpu& gpu) {
  cuda::launch_per_quad(cuda::fill_random, k.output, gpu, k);
}

void run_on_gpu(const Convert& k, Gpu& gpu) {
  cuda::launch_per_quad(cuda::convert, k.output, gpu, k);
}

}  // namespace fillnet
