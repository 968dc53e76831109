#include "kernels/max_pool.hpp"

#include "kernels/cpu/loops.hpp"

namespace fillnet {
namespace {

// These kernels only choose among values of the result's own type, so nothing needs rounding.
void put(float value, float& to) { to = value; }
void put(float value, Bf16& to) { to.bits = static_cast<uint16_t>(to_bits(value) >> 16); }

// The processor does not fetch ahead for two lines of pixels that are read in turn, so it is told
// to fetch the square in the next image. GCC would drop a call that does nothing else.
template <class T>
[[gnu::always_inline]] inline void fetch(const T* next_image, const int* corners) {
  for (int corner = 0; corner < 4; ++corner) __builtin_prefetch(next_image + corners[corner], 0, 2);
}

// Calls body(the square's corners, where it lies in the pooled image), for each run of channels. A
// run of fixed length is a few vector instructions, with no loop.
template <int kRun, class Body>
void for_each_run(ImageShape size, const Body& body) {
  const ImageShape pooled = size.halved();
  for (int channel = 0; channel < size.channels; channel += kRun) {
    for (int y = 0; y < pooled.height; ++y) {
      for (int x = 0; x < pooled.width; ++x) {
        PoolSquare square(size, y, x);
        for (int& corner : square.corners) corner += channel;
        body(square.corners, pooled.at(y, x) + channel);
      }
    }
  }
}

template <int kRun, class T>
void pool(ImageShape size, int stride, const T* input, T* output) {
  for_each_run<kRun>(size, [=](const int* corners, int pooled) {
    const T *a = input + corners[0], *b = input + corners[1];
    const T *c = input + corners[2], *d = input + corners[3];
    T* const to = output + pooled;
    fetch(input + stride, corners);
#pragma omp simd
    for (int j = 0; j < kRun; ++j) put(largest_of(a[j], b[j], c[j], d[j]), to[j]);
  });
}

template <int kRun, class T>
void unpool(ImageShape size, int stride, const T* input, const T* output_gradient,
            T* input_gradient) {
  for_each_run<kRun>(size, [=](const int* corners, int pooled) {
    const T *a = input + corners[0], *b = input + corners[1];
    const T *c = input + corners[2], *d = input + corners[3];
    const T* const gradients = output_gradient + pooled;
    fetch(input + stride, corners);
    fetch(input_gradient + stride, corners);
    float results[4][kRun];
    for (int j = 0; j < kRun; ++j) {
      float four[4];
      hand_to_largest(gradients[j], a[j], b[j], c[j], d[j], four);
      FILLNET_UNROLL for (int corner = 0; corner < 4; ++corner) results[corner][j] = four[corner];
    }
    // A pixel that is named twice keeps its first result.
    FILLNET_UNROLL for (int corner = 3; corner >= 0; --corner) {
      T* const to = input_gradient + corners[corner];
#pragma omp simd
      for (int j = 0; j < kRun; ++j) put(results[corner][j], to[j]);
    }
  });
}

// Calls body.operator()<kRun, T>(image). A run of 32 fills a vector of bf16.
template <class Body>
void for_each_image(Share share, Operand input, ImageShape size, const Body& body) {
  cpu::with_type(input, [&]<class T>(Matrix<T>) {
    cpu::with_constant(size.channels % 32 == 0, [&]<bool kWide>(std::bool_constant<kWide>) {
      constexpr int kRun = kWide ? 32 : kChannelMultiple;
      cpu::for_each_row(share, input,
                        [&](int, int image) { body.template operator()<kRun, T>(image); });
    });
  });
}

}  // namespace

void run_on_cpu(const MaxPool& k, Share share) {
  for_each_image(share, k.input, k.size, [&]<int kRun, class T>(int image) {
    pool<kRun>(k.size, k.input.stride(), k.input.as<T>()[image], k.output.as<T>()[image]);
  });
}

void run_on_cpu(const MaxPoolBackward& k, Share share) {
  for_each_image(share, k.input, k.size, [&]<int kRun, class T>(int image) {
    unpool<kRun>(k.size, k.input.stride(), k.input.as<T>()[image], k.output_gradient.as<T>()[image],
                 k.input_gradient.as<T>()[image]);
  });
}

}  // namespace fillnet
