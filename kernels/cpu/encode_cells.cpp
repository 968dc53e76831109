#include "kernels/encode_cells.hpp"

#include "kernels/cpu/look_up.hpp"

namespace fillnet {
namespace {

// A table has few cells, so the ends of these loops would cost more than their vectors. Each runs
// on into its input's padding, and the next overwrites what that leaves.
void encode_row(const EncodeCells& k, int row, const float* inputs, float* features) {
  const float* const shown = k.shown[row];
  const float* const filled = k.filled[row];
  const float* const starts = k.starts.data;
  const float* const slopes = k.slopes.data;
  const int values = round_up(k.filled.cols, 8);
  const int flags = round_up(k.shown.cols, 8);
  const int ramps = round_up(k.ramps, 8);
  const int entries = k.cells.cols;
  const float usual = k.usual_flag;

#pragma omp simd
  for (int j = 0; j < values; ++j) features[j] = value_feature(filled[j]);
  features += k.filled.cols;
#pragma omp simd
  for (int j = 0; j < flags; ++j) features[j] = flag_feature(shown[j], usual);
  features += k.shown.cols;
#pragma omp simd
  for (int j = 0; j < ramps; ++j) features[j] = ramp_feature(inputs[j], starts[j], slopes[j]);
#pragma omp simd
  for (int j = k.ramps; j < entries; ++j) features[j] = level_feature(inputs[j], starts[j]);
}

}  // namespace

void run_on_cpu(const EncodeCells& k, Share share) {
  cpu::with_type(k.features, [&](auto features) {
    cpu::for_each_block(share, features, 64, [&](int, int first, int last) {
      const int stride = features.stride();
      float* const inputs = cpu::scratch<float>(k.cells.stride() + stride + 8);
      float* const unrounded = inputs + k.cells.stride();
      const cpu::LookUp look_up(k.cells, k.shown.stride());
      for (int row = first; row < last; ++row) {
        look_up(k.shown[row], inputs);
        encode_row(k, row, inputs, unrounded);
        std::copy_n(unrounded, stride, features[row]);
      }
    });
  });
}

}  // namespace fillnet
