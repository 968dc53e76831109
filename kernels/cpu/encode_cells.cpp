#include "kernels/encode_cells.hpp"

#include "kernels/cpu/loops.hpp"

namespace fillnet {
namespace {

// Neighbouring entries mostly read neighbouring cells. Sixteen whose cells lie within a window of
// sixteen take one load and one shuffle, in place of a load each.
constexpr int kWindow = 16;
constexpr int kNoWindow = -1;

void find_windows(const EncodeCells& k, int* windows) {
  for (int first = 0; first < k.cells.cols; first += kWindow) {
    const int* const cells = k.cells.data + first;
    int low = cells[0];
    int high = cells[0];
    for (int j = 0; j < std::min(kWindow, k.cells.cols - first); ++j) {
      low = std::min(low, cells[j]);
      high = std::max(high, cells[j]);
    }
    low = std::min(low, k.shown.stride() - kWindow);
    const bool fits = low >= 0 && high < low + kWindow && first + kWindow <= k.cells.stride();
    windows[first / kWindow] = fits ? low : kNoWindow;
  }
}

void look_up(const float* shown, const int* cells, int entries, [[maybe_unused]] const int* windows,
             float* inputs) {
  for (int first = 0; first < entries; first += kWindow) {
#if __has_builtin(__builtin_shuffle)
    using Floats [[gnu::vector_size(4 * kWindow), gnu::aligned(4), gnu::may_alias]] = float;
    using Ints [[gnu::vector_size(4 * kWindow), gnu::aligned(4), gnu::may_alias]] = int;
    if (const int window = windows[first / kWindow]; window != kNoWindow) {
      *reinterpret_cast<Floats*>(inputs + first) =
          __builtin_shuffle(*reinterpret_cast<const Floats*>(shown + window),
                            *reinterpret_cast<const Ints*>(cells + first) - window);
      continue;
    }
#endif
    for (int j = first; j < std::min(first + kWindow, entries); ++j) inputs[j] = shown[cells[j]];
  }
}

template <class T>
void encode_row(const EncodeCells& k, int row, const int* windows, float* inputs, T* features) {
  const float* const shown = k.shown[row];
  const float* const filled = k.filled[row];
  const int* const cells = k.cells.data;
  const float* const starts = k.starts.data;
  const float* const slopes = k.slopes.data;
  const int values = k.filled.cols;
  const int flags = k.shown.cols;
  const int ramps = k.ramps;
  const int entries = k.cells.cols;
  const float usual = k.usual_flag;

#pragma omp simd
  for (int j = 0; j < values; ++j) features[j] = value_feature(filled[j]);
  features += values;
#pragma omp simd
  for (int j = 0; j < flags; ++j) features[j] = flag_feature(shown[j], usual);
  features += flags;

  look_up(shown, cells, entries, windows, inputs);
#pragma omp simd
  for (int j = 0; j < ramps; ++j) features[j] = ramp_feature(inputs[j], starts[j], slopes[j]);
#pragma omp simd
  for (int j = ramps; j < entries; ++j) features[j] = level_feature(inputs[j], starts[j]);
}

}  // namespace

void run_on_cpu(const EncodeCells& k, Share share) {
  cpu::with_type(k.features, [&](auto features) {
    cpu::for_each_block(share, features, 64, [&](int, int first, int last) {
      float* const inputs = cpu::scratch<float>(k.cells.stride());
      int* const windows = cpu::scratch<int>(divide_up(k.cells.cols, kWindow));
      find_windows(k, windows);
      for (int row = first; row < last; ++row) encode_row(k, row, windows, inputs, features[row]);
    });
  });
}

}  // namespace fillnet
