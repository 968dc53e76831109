#include "kernels/cuda/launch.cuh"
#include "kernels/cuda/philox.cuh"
#include "kernels/mask.hpp"

namespace fillnet {
namespace cuda {

__global__ void sample_masks(SampleMask k) {
  const Place at = my_quad(k.mask);
  if (!at.inside) return;
  const Quad chances = k.keep_chances ? load(k.keep_chances.data + at.in_matrix) : Quad{1, 1, 1, 1};
  const size_t first = k.random.start(k.mask.member_size()) + at.in_member;
  const Four<uint32_t> words = random_words(k.random, at.member, first);
  Quad mask;
  for (int i = 0; i < 4; ++i) mask[i] = sample_mask(chances[i], k.least_hole_chance, words[i]);
  store(k.mask.data + at.in_matrix, mask);
}

__global__ void corrupt(Corrupt k) {
  const Place at = my_quad(k.values);
  if (!at.inside) return;
  const Quad values = load(k.values.data + at.in_matrix);

  Quad mask;
  if (k.cell_of_feature) {
    const auto [row, col] = at.row_and_col(k.values);
    const float* const cells = k.mask[at.member * k.mask.rows + row];
    for (int i = 0; i < 4; ++i) {
      mask[i] = col + i < k.values.cols ? cells[k.cell_of_feature[0][col + i]] : 0;
    }
  } else {
    mask = load(k.mask.data + at.in_matrix);
  }

  const size_t first = k.random.start(k.values.member_size()) + at.in_member;
  Quad result = draw_quad(k.placeholder, k.random, at.member, first);
  for (int i = 0; i < 4; ++i) result[i] = mask[i] != 0 ? values[i] : result[i];
  store(k.corrupted, at.in_matrix, result);
}

}  // namespace cuda

void run_on_gpu(const SampleMask& k, Gpu& gpu) {
  cuda::launch_per_quad(cuda::sample_masks, k.mask, gpu, k);
}

void run_on_gpu(const Corrupt& k, Gpu& gpu) {
  cuda::launch_per_quad(cuda::corrupt, k.values, gpu, k);
}

}  // namespace fillnet
