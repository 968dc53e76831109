// A warp takes a row, and a lane every 32nd cell of it.
#include "kernels/cuda/launch.cuh"
#include "kernels/cuda/quad.cuh"
#include "kernels/table_head.hpp"

namespace fillnet {
namespace cuda {

__global__ void table_loss(TableLoss k) {
  const int row = my_row();
  if (row >= k.targets.all_rows()) return;
  const float scale = 1 / static_cast<float>(k.targets.rows);
  const size_t start = k.head.outputs[row] - k.head.outputs.data;

  float sum = 0;
  for (int cell = my_lane(); cell < k.targets.cols; cell += kWarp) {
    const int first = k.head.first_output(cell);
    const auto put = [&](int i, float gradient) {
      store_one(k.gradients, start + first + i, scale * gradient);
    };
    const float target = k.targets[row][cell];
    if (is_nan(target)) {
      const int count = k.head.first_output(cell + 1) - first;
      for (int i = 0; i < count; ++i) put(i, 0);
    } else if (cell < k.head.numbers()) {
      sum += k.head.number(row, cell).loss(target, k.weights, put);
    } else {
      sum += k.head.category(row, cell).loss(static_cast<int>(target), k.weights.category, put);
    }
  }
  sum = warp_sum(sum);
  if (my_lane() == 0) k.row_losses[row] += scale * sum;
}

}  // namespace cuda

void run_on_gpu(const TableLoss& k, Gpu& gpu) {
  cuda::launch_per_row(cuda::table_loss, k.targets, gpu, k);
}

}  // namespace fillnet
