// The patches of the whole batch go through memory, to or from one product by cuBLASLt.
#include "kernels/convolution.hpp"
#include "kernels/cuda/element.cuh"
#include "kernels/cuda/launch.cuh"
#include "kernels/cuda/quad.cuh"
#include "kernels/matmul.hpp"

namespace fillnet {
namespace cuda {

struct Gather {
  Windows windows;
  Operand fine;
  Operand patches;
};

// Where the channels come in fours, a thread's four values are one pixel's and move together.
__global__ void gather_patches(Gather k) {
  const Place at = my_quad(k.patches);
  if (!at.inside) return;
  const Windows& w = k.windows;
  const int2 place = at.row_and_col(k.patches);
  const int image = place.x / w.coarse.pixels();
  const int top = place.x % w.coarse.pixels() / w.coarse.width * w.stride - w.padding;
  const int left = place.x % w.coarse.width * w.stride - w.padding;
  const auto source = [&](int col) {
    const int pixel = col / w.fine.channels;
    const int y = top + pixel / w.width;
    const int x = left + pixel % w.width;
    return col < k.patches.cols && w.fine.holds(y, x) ? w.fine.at(y, x) + col % w.fine.channels
                                                      : -1;
  };

  Quad values{};
  if (w.fine.channels % 4 == 0) {
    const int from = source(place.y);
    if (from >= 0) values = load(k.fine, static_cast<size_t>(image) * k.fine.stride() + from);
  } else {
    FILLNET_UNROLL
    for (int i = 0; i < 4; ++i) {
      const int from = source(place.y + i);
      if (from >= 0) values[i] = element(k.fine, image, from);
    }
  }
  store(k.patches, at.in_matrix, values);
}

// Calls visit(address) for each place in the patches that holds this value of a fine image.
template <class Visit>
__device__ void for_each_place(const ConvolveBack& k, int image, int col, Visit visit) {
  const Windows& w = k.windows;
  const Matrix<const float> patches{w.patches(k.fine.rows), k.scratch};
  const int pixel = col / w.fine.channels;
  const int y = pixel / w.fine.width + w.padding;
  const int x = pixel % w.fine.width + w.padding;
  for (int i = y % w.stride, row = y / w.stride; i < w.height; i += w.stride, --row) {
    for (int j = x % w.stride, across = x / w.stride; j < w.width; j += w.stride, --across) {
      if (!w.coarse.holds(row, across)) continue;
      visit(patches[image * w.coarse.pixels() + row * w.coarse.width + across] +
            w.patch().at(i, j) + col % w.fine.channels);
    }
  }
}

// Each value fetches its own terms, which needs no atomics.
__global__ void add_up_patches(ConvolveBack k) {
  const Place at = my_quad(k.fine);
  if (!at.inside) return;
  const int2 place = at.row_and_col(k.fine);
  if (place.y >= k.fine.cols) return;
  const int channels = k.windows.fine.channels;

  Quad sums = k.add_to_fine ? load(k.fine, at.in_matrix) : Quad{};
  if (channels % 4 == 0) {
    for_each_place(k, place.x, place.y, [&](const float* address) {
      const Quad terms = load(address);
      for (int i = 0; i < 4; ++i) sums[i] += terms[i];
    });
  }
  FILLNET_UNROLL
  for (int i = 0; i < 4; ++i) {
    if (channels % 4 != 0 && place.y + i < k.fine.cols)
      for_each_place(k, place.x, place.y + i, [&](const float* term) { sums[i] += *term; });
    if (k.bias) sums[i] += k.bias.data[(place.y + i) % channels];
  }
  store(k.fine, at.in_matrix, sums);
}

Operand gathered(const Windows& windows, Operand fine, float* scratch, Gpu& gpu) {
  Operand patches = Matrix<float>{windows.patches(fine.rows), scratch};
  patches.is_bf16 = fine.is_bf16;
  launch_per_quad(gather_patches, patches, gpu, Gather{windows, fine, patches});
  return patches;
}

}  // namespace cuda

void run_on_gpu(const Convolve& k, Gpu& gpu) {
  run_on_gpu(Matmul{.a = cuda::gathered(k.windows, k.fine, k.scratch, gpu),
                    .b = k.weights,
                    .bias = k.bias,
                    .output = by_pixel(k.coarse, k.windows.coarse.channels)},
             gpu);
}

void run_on_gpu(const ConvolveBack& k, Gpu& gpu) {
  run_on_gpu(Matmul{.a = by_pixel(k.coarse, k.windows.coarse.channels),
                    .b = k.weights,
                    .transpose_b = true,
                    .output = Matrix<float>{k.windows.patches(k.fine.rows), k.scratch}},
             gpu);
  cuda::launch_per_quad(cuda::add_up_patches, k.fine, gpu, k);
}

void run_on_gpu(const ConvolveWeights& k, Gpu& gpu) {
  run_on_gpu(Matmul{.a = cuda::gathered(k.windows, k.fine, k.scratch, gpu),
                    .transpose_a = true,
                    .b = by_pixel(k.coarse, k.windows.coarse.channels),
                    .add_to_output = k.add_to_gradients,
                    .output = k.gradients},
             gpu);
}

}  // namespace fillnet
