// A thread takes four channels of one pixel, and finds their statistics in the L1 cache.
#include "kernels/channel_norm.hpp"
#include "kernels/cuda/launch.cuh"
#include "kernels/cuda/quad.cuh"

namespace fillnet {
namespace cuda {

__global__ void moments(Moments k) {
  const Place at = my_quad(k.means);
  if (!at.inside) return;
  const int2 place = at.row_and_col(k.means);
  for (int i = 0; i < 4 && place.y + i < k.means.cols; ++i) k.at(place.x, place.y + i);
}

__global__ void normalise(Normalise k) {
  const Place at = my_quad(k.values);
  if (!at.inside) return;
  const int2 place = at.row_and_col(k.values);
  const auto of_mine = [&](Matrix<const float> values) {
    return load(of_image(values, place.x) + place.y % values.cols);
  };
  const Quad mean = of_mine(k.means), variance = of_mine(k.variances);
  const Quad gain = of_mine(k.gain), bias = of_mine(k.bias);
  Quad n = load(k.values, at.in_matrix);
  Quad y;
  for (int i = 0; i < 4; ++i) {
    n[i] = (n[i] - mean[i]) * inverse_spread(variance[i]);
    y[i] = k.activated(n[i], gain[i], bias[i]);
  }
  store(k.values, at.in_matrix, n);
  store(k.output, at.in_matrix, y);
}

__global__ void normalise_backward(NormaliseBackward k) {
  const Place at = my_quad(k.output);
  if (!at.inside) return;
  const int2 place = at.row_and_col(k.output);
  const int first = place.y % k.gain.cols;
  const Quad n = load(k.normalised, at.in_matrix), d = load(k.d, at.in_matrix);
  Quad output = k.add_to_output ? load(k.output, at.in_matrix) : Quad{};
  for (int i = 0; i < 4; ++i) {
    const float r = inverse_spread(of_image(k.variances, place.x)[first + i]);
    output[i] += k.gain.data[first + i] * r * k.d_sums.at(place.x, first + i).project(d[i], n[i]);
  }
  store(k.output, at.in_matrix, output);
}

__global__ void normalise_second_order(NormaliseSecondOrder k) {
  const Place at = my_quad(k.normalised);
  if (!at.inside) return;
  const int2 place = at.row_and_col(k.normalised);
  const Quad n = load(k.normalised, at.in_matrix);
  const Quad d = load(k.d, at.in_matrix), t = load(k.t, at.in_matrix);
  Quad gradient;
  FILLNET_UNROLL
  for (int i = 0; i < 4; ++i) {
    const NormaliseSecondOrder::Terms terms = k.terms(place.x, place.y % k.gain.cols + i);
    gradient[i] = terms.at(n[i], d[i], t[i]);
    if (place.y < k.gain.cols) k.gain_gradients[place.x][place.y + i] = terms.gain_gradient;
  }
  store(k.input_gradient, at.in_matrix, gradient);
}

}  // namespace cuda

void run_on_gpu(const Moments& k, Gpu& gpu) {
  cuda::launch_per_quad(cuda::moments, k.means, gpu, k);
}

void run_on_gpu(const Normalise& k, Gpu& gpu) {
  cuda::launch_per_quad(cuda::normalise, k.values, gpu, k);
}

void run_on_gpu(const NormaliseBackward& k, Gpu& gpu) {
  cuda::launch_per_quad(cuda::normalise_backward, k.output, gpu, k);
}

void run_on_gpu(const NormaliseSecondOrder& k, Gpu& gpu) {
  cuda::launch_per_quad(cuda::normalise_second_order, k.normalised, gpu, k);
}

}  // namespace fillnet
