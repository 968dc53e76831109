#include "kernels/skip.hpp"

#include "kernels/cpu/loops.hpp"

namespace fillnet {
namespace {

// No value changes but to zero, so these kernels move bits, and bf16 needs no rounding. A positive
// number's bits are a positive integer.
template <class Body>
void for_each_pixel(Share share, Operand down, const Body& body) {
  const auto run = [&]<class Bits>(Matrix<Bits> typed) {
    cpu::for_each_block(share, typed, 64, [&](int, int first, int last) {
      for (int pixel = first; pixel < last; ++pixel) body(typed, pixel);
    });
  };
  down.is_bf16 ? run(down.as<int16_t>()) : run(down.as<int32_t>());
}

}  // namespace

void run_on_cpu(const JoinSkip& k, Share share) {
  const int channels = k.down.cols;
  for_each_pixel(share, k.down, [&]<class Bits>(Matrix<Bits> downs, int pixel) {
    const Bits *const down = downs[pixel], *const up = k.up.as<Bits>()[pixel];
    Bits* const joined = k.joined.as<Bits>()[pixel];
#pragma omp simd
    for (int j = 0; j < channels; ++j) {
      const Bits value = down[j];
      joined[j] = value > 0 ? value : 0;
      joined[channels + j] = up[j];
    }
  });
}

void run_on_cpu(const JoinSkipBackward& k, Share share) {
  const int channels = k.down.cols;
  for_each_pixel(share, k.down, [&]<class Bits>(Matrix<Bits> downs, int pixel) {
    const Bits *const down = downs[pixel], *const joined = k.joined_gradient.as<Bits>()[pixel];
    Bits* const to_down = k.down_gradient.as<Bits>()[pixel];
    Bits* const to_up = k.up_gradient.as<Bits>()[pixel];
#pragma omp simd
    for (int j = 0; j < channels; ++j) {
      const Bits gradient = joined[j];
      to_down[j] = down[j] > 0 ? gradient : 0;
      to_up[j] = joined[channels + j];
    }
  });
}

}  // namespace fillnet
