#include "kernels/hide_cells.hpp"

#include "kernels/cpu/loops.hpp"
#include "kernels/cpu/philox.hpp"

namespace fillnet {

void run_on_cpu(const HideCells& k, Share share) {
  constexpr int kMostRows = 32;
  const int stride = k.shown.stride();
  const int rows = std::clamp(2048 / stride, 1, kMostRows);  // whose words stay in the L1 cache
  cpu::for_each_block(share, k.shown, rows, [&](int member, int first, int last) {
    const size_t first_slot = first - member * k.shown.rows;
    // The rows are fetched while Philox runs.
    for (int i = 0; i < last - first; ++i) {
      const float* const row = k.data[k.rows.row(member, static_cast<int>(first_slot) + i)];
      for (int j = 0; j < std::min(stride, 256); j += 16) __builtin_prefetch(row + j);
    }
    uint32_t choices[kMostRows][4];
    uint32_t* words = cpu::scratch<uint32_t>(static_cast<size_t>(rows) * stride);
    const size_t in_batch = k.random.start(k.shown.rows) + first_slot;
    cpu::random_words(k.choices, member, 4 * in_batch, 4 * (last - first), choices[0]);
    cpu::random_words(k.random, member, in_batch * stride, (last - first) * stride, words);

    for (int i = 0; i < last - first; ++i, words += stride) {
      for (int channel = 1, channels = k.hiding.channels; channel < channels; ++channel) {
        for (int j = channel; j < stride; j += channels) words[j] = words[j - channel];
      }
      const int source = k.rows.row(member, static_cast<int>(first_slot) + i);
      const RowHiding hiding(k, source, choices[i]);
      const float* const values = k.data[source];
      float* const shown = k.shown[first + i];
      float* const targets = k.targets[first + i];
      // `shown` holds the chances first, which leaves each of the two loops simple enough to
      // vectorise.
      for (int j = 0; j < stride; ++j) shown[j] = hiding.keep_chance(j);
#pragma omp simd
      for (int j = 0; j < stride; ++j)
        hide_cell(values[j], shown[j], words[j], shown[j], targets[j]);
    }
  });
}

}  // namespace fillnet
