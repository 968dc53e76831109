#include "kernels/hide_cells.hpp"

#include "kernels/cpu/loops.hpp"
#include "kernels/cpu/philox.hpp"

namespace fillnet {

void run_on_cpu(const HideCells& k, Share share) {
  constexpr int kRows = 32;
  const int stride = k.shown.stride();
  cpu::for_each_block(share, k.shown, kRows, [&](int member, int first, int last) {
    const size_t first_slot = first - member * k.shown.rows;
    uint32_t choices[kRows][4];
    uint32_t* words = cpu::scratch<uint32_t>(size_t{kRows} * stride);
    const size_t in_batch = k.random.start(k.shown.rows) + first_slot;
    cpu::random_words(k.choices, member, 4 * in_batch, 4 * (last - first), choices[0]);
    cpu::random_words(k.random, member, in_batch * stride, (last - first) * stride, words);

    for (int i = 0; i < last - first; ++i, words += stride) {
      if (const int channels = k.hiding.channels; channels > 1) {
        for (int j = 0; j < stride; ++j) words[j] = words[j - j % channels];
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
