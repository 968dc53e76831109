// A block takes an image, and its threads meet at a barrier after each level.
#include "kernels/cuda/element.cuh"
#include "kernels/cuda/launch.cuh"
#include "kernels/smooth_fill.hpp"

namespace fillnet {
namespace cuda {

template <class Body>
__device__ void across_level(ImageShape size, Body body) {
  __syncthreads();
  for (auto i = static_cast<int>(threadIdx.x); i < size.values(); i += kBlock) {
    const int pixel = i / size.channels;
    body(pixel / size.width, pixel % size.width, i % size.channels);
  }
}

__global__ void smooth_fill(SmoothFill k) {
  const auto image = static_cast<int>(blockIdx.x);
  const PyramidLevel first{k.size, k.pyramids[image]};
  across_level(k.size, [&](int y, int x, int c) {
    SmoothFill::start(k.shown[image][k.size.at(y, x) + c], first.at(y, x, c));
  });

  int halvings = 0;
  for (PyramidLevel fine = first; !fine.is_last(); fine = fine.next(), ++halvings) {
    const PyramidLevel coarse = fine.next();
    across_level(coarse.size, [&](int y, int x, int c) { coarse.pull(fine, y, x, c); });
  }
  for (; halvings >= 0; --halvings) {
    const PyramidLevel level = first.after(halvings), coarse = level.next();
    across_level(level.size, [&](int y, int x, int c) { level.push(coarse, y, x, c); });
  }

  across_level(k.size, [&](int y, int x, int c) {
    const float* const pair = first.at(y, x, c);
    const int col = k.size.at(y, x) + c;
    set_element(k.features, image, 2 * col, pair[1] - 0.5f);
    set_element(k.features, image, 2 * col + 1, 2 * pair[0] - 1);
    k.logits[image][col] = SmoothFill::logit(pair[0]);
  });
}

}  // namespace cuda

void run_on_gpu(const SmoothFill& k, Gpu& gpu) {
  cuda::launch(cuda::smooth_fill, k.shown.rows, cuda::kBlock, gpu.stream(), k);
}

}  // namespace fillnet
