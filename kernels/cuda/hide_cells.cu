#include "kernels/cuda/launch.cuh"
#include "kernels/cuda/philox.cuh"
#include "kernels/hide_cells.hpp"

namespace fillnet {
namespace cuda {

__global__ void hide_cells(HideCells k) {
  const Place at = my_quad(k.shown);
  if (!at.inside) return;
  const auto [slot, col] = at.row_and_col(k.shown);
  const int source = k.rows.row(at.member, slot);
  const size_t in_batch = k.random.start(k.shown.rows) + slot;
  const Four<uint32_t> choices = random_words(k.choices, at.member, 4 * in_batch);
  const RowHiding hiding(k, source, choices.values);

  const size_t first = in_batch * k.shown.stride() + col;
  Four<uint32_t> words = random_words(k.random, at.member, first);
  const Quad values = load(k.data[source] + col);
  Quad shown;
  Quad targets;
#pragma unroll
  for (int i = 0; i < 4; ++i) {
    if (const int channel = (col + i) % k.hiding.channels; channel > 0) {
      words[i] = random_word(k.random, at.member, first + i - channel);
    }
    hide_cell(values[i], hiding.keep_chance(col + i), words[i], shown[i], targets[i]);
  }
  store(k.shown.data + at.in_matrix, shown);
  store(k.targets.data + at.in_matrix, targets);
}

}  // namespace cuda

void run_on_gpu(const HideCells& k, Gpu& gpu) {
  cuda::launch_per_quad(cuda::hide_cells, k.shown, gpu, k);
}

}  // namespace fillnet
