#include "kernels/encode_cells.hpp"

#include "kernels/cpu/loops.hpp"

namespace fillnet {
namespace {

template <class T>
void encode_row(const EncodeCells& k, int row, float* inputs, T* features) {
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

  for (int j = 0; j < entries; ++j) inputs[j] = shown[cells[j]];
#pragma omp simd
  for (int j = 0; j < ramps; ++j) features[j] = ramp_feature(inputs[j], starts[j], slopes[j]);
#pragma omp simd
  for (int j = ramps; j < entries; ++j) features[j] = level_feature(inputs[j], starts[j]);
}

}  // namespace

void run_on_cpu(const EncodeCells& k, Share share) {
  cpu::with_type(k.features, [&](auto features) {
    cpu::for_each_block(share, features, 16, [&](int, int first, int last) {
      float* const inputs = cpu::scratch<float>(k.cells.cols);
      for (int row = first; row < last; ++row) encode_row(k, row, inputs, features[row]);
    });
  });
}

}  // namespace fillnet
