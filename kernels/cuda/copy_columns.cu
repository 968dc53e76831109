#include "kernels/copy_columns.hpp"
#include "kernels/cuda/element.cuh"
#include "kernels/cuda/launch.cuh"

namespace fillnet {
namespace cuda {

__global__ void copy_columns(CopyColumns k) {
  const int row = my_row();
  if (row >= k.input.all_rows()) return;
  for (int j = my_lane(); j < k.count; j += kWarp) {
    set_element(k.output, row, k.output_start + j, element(k.input, row, k.input_start + j));
  }
}

}  // namespace cuda

void run_on_gpu(const CopyColumns& k, Gpu& gpu) {
  cuda::launch_per_row(cuda::copy_columns, k.input, gpu, k);
}

}  // namespace fillnet
