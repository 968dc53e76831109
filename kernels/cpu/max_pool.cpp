#include "kernels/max_pool.hpp"

#include "kernels/cpu/loops.hpp"

namespace fillnet {
namespace {

// Calls body(image, the square's corners, where it lies in the pooled image).
template <class Body>
void for_each_square(Share share, Shape input, ImageSize size, const Body& body) {
  cpu::for_each_row(share, input, [&](int, int image) {
    for (int pixel = 0; pixel < size.halved(1).pixels(); ++pixel)
      body(image, PoolSquare(size, pixel).corners, pixel * size.channels);
  });
}

}  // namespace

void run_on_cpu(const MaxPool& k, Share share) {
  const int channels = k.size.channels;
  cpu::with_type(k.input, [&]<class T>(Matrix<T> input) {
    for_each_square(share, input, k.size, [&](int image, const int* corners, int pooled) {
      const T *a = input[image] + corners[0], *b = input[image] + corners[1];
      const T *c = input[image] + corners[2], *d = input[image] + corners[3];
      T* const to = k.output.as<T>()[image] + pooled;
#pragma omp simd
      for (int j = 0; j < channels; ++j) to[j] = largest_of(a[j], b[j], c[j], d[j]);
    });
  });
}

void run_on_cpu(const MaxPoolBackward& k, Share share) {
  const int channels = k.size.channels;
  cpu::with_type(k.input, [&]<class T>(Matrix<T> input) {
    for_each_square(share, input, k.size, [&](int image, const int* corners, int pooled) {
      const T *a = input[image] + corners[0], *b = input[image] + corners[1];
      const T *c = input[image] + corners[2], *d = input[image] + corners[3];
      const T* const from = k.output_gradient.as<T>()[image] + pooled;
      for (int corner = 3; corner >= 0; --corner) {  // a pixel named twice keeps its first result
        T* const to = k.input_gradient.as<T>()[image] + corners[corner];
#pragma omp simd
        for (int j = 0; j < channels; ++j) {
          const float gradient = from[j];
          to[j] = first_largest(a[j], b[j], c[j], d[j]) == corner ? gradient : 0;
        }
      }
    });
  });
}

}  // namespace fillnet
