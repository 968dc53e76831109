// A block takes one group of one row, and a thread one column. The block conditions on the observed
// cells one after another: each moves every column's expected value, and shrinks the covariance
// that is left. This is Gaussian elimination, and needs no back-substitution.
#include "kernels/cuda/launch.cuh"
#include "kernels/gaussian_fill.hpp"

namespace fillnet {
namespace cuda {

template <int kSize>
__global__ void gaussian_fill(GaussianFill k) {
  __shared__ float covariance[kSize][kSize + 1];  // the extra column avoids bank conflicts
  __shared__ float surprise[kSize];               // the cell minus what is expected of it so far
  const int row = static_cast<int>(blockIdx.x);
  const int member = row / k.filled.rows;
  const int first = static_cast<int>(blockIdx.y) * k.group_size();
  const int left = k.filled.cols - first;
  const int size = left < k.group_size() ? left : k.group_size();
  const int me = static_cast<int>(threadIdx.x);
  const bool working = me < size;

  const float shown = working ? k.shown[row][first + me] : 0;
  float expected = working ? k.mean[member][first + me] : 0;
  surprise[me] = shown - expected;
  for (int i = 0; working && i < size; ++i)
    covariance[i][me] = k.covariance[member * k.covariance.rows + first + i][me];
  __syncthreads();

  float distance = 0;
  for (int pivot = 0; pivot < size; ++pivot) {
    if (is_nan(surprise[pivot])) continue;  // a hole, for every thread alike
    const float inverse = 1 / at_least(covariance[pivot][pivot], kLeastPivot);
    const float weight = surprise[pivot] * inverse;
    distance += surprise[pivot] * weight;
    if (working && (me > pivot || is_nan(shown))) {
      const float shared = covariance[me][pivot];
      expected += shared * weight;
      if (me > pivot && !is_nan(shown)) surprise[me] = shown - expected;
      for (int j = pivot + 1; j < size; ++j)
        covariance[me][j] -= shared * inverse * covariance[pivot][j];
    }
    __syncthreads();
  }

  if (!working) return;
  const float target = k.targets ? k.targets[row][first + me] : NAN;
  k.filled[row][first + me] = gaussian_result(shown, expected, target, k.row_weight, distance);
}

}  // namespace cuda

void run_on_gpu(const GaussianFill& k, Gpu& gpu) {
  const dim3 grid(k.filled.all_rows(), k.groups());
  if (k.group_size() <=
      cuda::kWarp) {  // a quarter of the shared memory, so more blocks run at once
    return cuda::launch(cuda::gaussian_fill<cuda::kWarp>, grid, cuda::kWarp, gpu.stream(), k);
  }
  cuda::launch(cuda::gaussian_fill<kMaxGroupSize>, grid, kMaxGroupSize, gpu.stream(), k);
}

}  // namespace fillnet
