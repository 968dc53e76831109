#include "kernels/pixel_sums.hpp"

#include "kernels/cpu/loops.hpp"

namespace fillnet {

// A run of several pixels is summed as one, which fills the vectors however few the channels are.
void run_on_cpu(const PixelSums& k, Share share) {
  const int channels = k.sums.cols;
  const int run = std::min(channels * (channels < 32 ? 32 : divide_up(128, channels)), k.a.cols);
  cpu::with_type(k.a, [&]<class T>(Matrix<T> images) {
    cpu::for_each_block(share, images, 1, [&](int, int image, int) {
      float* const sums = cpu::scratch<float>(size_t{2} * run);
      float* const products = sums + run;
      std::fill_n(sums, 2 * run, 0.f);
      for (int first = 0; first < images.cols; first += run) {
        const T* const a = images[image] + first;
        const T* const b = k.b.as<T>()[image] + first;
        const int count = std::min(run, images.cols - first);
#pragma omp simd
        for (int j = 0; j < count; ++j) {
          sums[j] += a[j];
          products[j] += a[j] * b[j];
        }
      }
      for (int first = channels; first < run; first += channels) {
#pragma omp simd
        for (int j = 0; j < channels; ++j) {
          sums[j] += sums[first + j];
          products[j] += products[first + j];
        }
      }
      std::copy_n(sums, channels, k.sums[image]);
      std::copy_n(products, channels, k.products[image]);
    });
  });
}

}  // namespace fillnet
