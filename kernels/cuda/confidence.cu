#include "kernels/confidence.hpp"
#include "kernels/cuda/launch.cuh"
#include "kernels/cuda/quad.cuh"

namespace fillnet {
namespace cuda {

inline constexpr int kCandidateWarps = 10;

// Every lane of the warp gets them.
__device__ inline WorkWeights element_weights(WorkWeights weights, const float* mask, int cols) {
  float observed = 0;
  for (int col = 4 * my_lane(); col < cols; col += 4 * kWarp) {
    const Quad m = load(mask + col);
    for (int i = 0; i < 4; ++i) observed += col + i < cols ? m[i] : 0;
  }
  return weights.per_element(warp_sum(observed), cols);
}

// A block for each row of data. Its warps share out the candidates, and one takes their softmax.
__global__ void confidence(Confidence k) {
  const auto row = static_cast<int>(blockIdx.x);
  const int s = k.refinement.candidates();
  const int cols = k.refinement.mask.cols;
  const float* const mask = k.refinement.mask[row];
  float* const work = k.work[row];
  const WorkWeights weights = element_weights(k.weights, mask, cols);

  for (auto candidate = static_cast<int>(threadIdx.y); candidate < s;
       candidate += kCandidateWarps) {
    float sum = 0;
    for (int col = 4 * my_lane(); col < cols; col += 4 * kWarp) {
      const Quad m = load(mask + col);
      const Quad p = load(k.refinement.prior[row * s + candidate] + col);
      const Quad r = load(k.refinement.refined[row * s + candidate] + col);
      for (int i = 0; i < 4; ++i) {
        if (col + i < cols) sum += weights.at(m[i]) * (r[i] - p[i]) * (r[i] - p[i]);
      }
    }
    sum = warp_sum(sum);
    if (my_lane() == 0) work[candidate] = sum;
  }
  __syncthreads();
  if (threadIdx.y > 0) return;

  float least = work[0];
  for (int i = 1; i < s; ++i) least = at_most(least, work[i]);
  const auto odds = [&](int i) { return fast_exp(k.sharpness * (least - work[i])); };
  float total = 0;
  for (int i = my_lane(); i < s; i += kWarp) total += odds(i);
  total = warp_sum(total);
  float loss = 0;
  for (int i = my_lane(); i < s; i += kWarp)
    loss += (k.confidence[row][i] = odds(i) / total) * work[i];
  loss = warp_sum(loss);
  if (k.row_losses != nullptr && my_lane() == 0) {
    k.row_losses[row] += loss / static_cast<float>(k.work.rows);
  }
}

__global__ void work_gradient(WorkGradient k) {
  const int row = my_row();
  if (row >= k.gradients.all_rows()) return;
  const float* const mask = k.refinement.mask[row / k.refinement.candidates()];
  const WorkWeights weights = element_weights(k.weights, mask, k.gradients.cols);
  const float scale = k.scale(row);
  for (int col = 4 * my_lane(); col < k.gradients.cols; col += 4 * kWarp) {
    const Quad m = load(mask + col);
    const Quad p = load(k.refinement.prior[row] + col);
    const Quad r = load(k.refinement.refined[row] + col);
    Quad gradients;
    for (int i = 0; i < 4; ++i) gradients[i] = scale * weights.at(m[i]) * (r[i] - p[i]);
    store(k.gradients[row] + col, gradients);
  }
}

}  // namespace cuda

void run_on_gpu(const Confidence& k, Gpu& gpu) {
  cuda::launch(cuda::confidence, k.work.all_rows(), dim3(cuda::kWarp, cuda::kCandidateWarps),
               gpu.stream(), k);
}

void run_on_gpu(const WorkGradient& k, Gpu& gpu) {
  cuda::launch_per_row(cuda::work_gradient, k.gradients, gpu, k);
}

}  // namespace fillnet
