#include "kernels/layer_norm.hpp"

#include "kernels/cpu/loops.hpp"
#include "kernels/cpu/sums.hpp"

namespace fillnet {
namespace {

template <class... Work>
float mean_of(int count, Work... work) {
  return cpu::sum_of(count, work...) / static_cast<float>(count);
}

// Each sum is a long chain of dependent additions. Taking one statistic for a whole block of rows,
// before the next, lets the processor overlap the chains.
constexpr int kRows = 16;

// Long rows go fewer at a time, so that the later passes find them in the L1 cache.
int rows_at_once(Shape shape) { return std::clamp(4096 / shape.stride(), 1, kRows); }

template <class T>
void forward_rows(const LayerNorm& k, int first, int rows) {
  const int cols = k.input.cols;
  float means[kRows];
  float* const r = k.inverse_spreads + first;
  // The sums wait for their additions and not for memory. Meanwhile the first fetches the lines of
  // the results, and the second the next rows.
  const auto fetching = [](const auto* row) {
    return [row](int j) { __builtin_prefetch(row + j, 0, 2); };
  };
  for (int i = 0; i < rows; ++i) {
    const auto value = [x = k.input[first + i]](int j) { return x[j]; };
    means[i] = mean_of(cols, value, fetching(k.output.as<T>()[first + i]));
  }
  for (int i = 0; i < rows; ++i) {
    const auto square = [x = k.input[first + i], mean = means[i]](int j) {
      return (x[j] - mean) * (x[j] - mean);
    };
    r[i] = mean_of(cols, square, fetching(k.input[first + i + rows]));
  }
  for (int i = 0; i < rows; ++i) r[i] = inverse_spread(r[i]);
  for (int i = 0; i < rows; ++i) {
    const float* const x = k.input[first + i];
    T* const y = k.output.as<T>()[first + i];
#pragma omp simd
    for (int j = 0; j < cols; ++j) y[j] = (x[j] - means[i]) * r[i];
  }
}

template <class T>
void backward_rows(const LayerNormBackward& k, int first, int rows) {
  const int cols = k.output.cols;
  const Matrix<T> outputs = k.output.as<T>();
  const Matrix<T> output_gradients = k.output_gradient.as<T>();
  float mean_dy[kRows];
  float mean_dy_y[kRows];
  for (int i = 0; i < rows; ++i) {
    const T* const y = outputs[first + i];
    const T* const dy = output_gradients[first + i];
    mean_dy[i] = mean_of(cols, [=](int j) -> float { return dy[j]; });
    mean_dy_y[i] = mean_of(cols, [=](int j) { return dy[j] * y[j]; });
  }
  if (!k.add_to_gradient) std::fill(k.gradient[first], k.gradient[first + rows], 0.f);
  for (int i = 0; i < rows; ++i) {
    const T* const y = outputs[first + i];
    const T* const dy = output_gradients[first + i];
    float* const gradient = k.gradient[first + i];
    T* const rounded = k.rounded.as<T>()[first + i];
    const float r = k.inverse_spreads[first + i];
#pragma omp simd
    for (int j = 0; j < cols; ++j) {
      gradient[j] += layer_norm_gradient(dy[j], y[j], r, mean_dy[i], mean_dy_y[i]);
      rounded[j] = gradient[j];
    }
  }
}

}  // namespace

void run_on_cpu(const LayerNorm& k, Share share) {
  cpu::with_type(k.output, [&]<class T>(Matrix<T> output) {
    cpu::for_each_block(share, output, rows_at_once(output),
                        [&](int, int first, int last) { forward_rows<T>(k, first, last - first); });
  });
}

void run_on_cpu(const LayerNormBackward& k, Share share) {
  cpu::with_type(k.output, [&]<class T>(Matrix<T> output) {
    cpu::for_each_block(share, output, rows_at_once(output), [&](int, int first, int last) {
      backward_rows<T>(k, first, last - first);
    });
  });
}

}  // namespace fillnet
