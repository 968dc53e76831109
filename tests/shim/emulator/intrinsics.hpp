// CUDA's built-in variables and functions. Add to them when a kernel needs another.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstring>

#include "tests/shim/emulator/emulator.hpp"

// Blocks run one after another, so they can all use the same shared memory.
#undef __shared__
#define __shared__ static
#undef __launch_bounds__
#define __launch_bounds__(...)

inline uint3 threadIdx, blockIdx;
inline dim3 blockDim, gridDim;

inline void __syncthreads() { emulator::wait_for_block(); }
inline void __syncwarp(unsigned mask = ~0u) { emulator::wait_for_lanes(mask); }
[[noreturn]] inline void __trap() { emulator::fail("a kernel trapped"); }

template <class T>
T __shfl_sync(unsigned mask, T value, int source, int width = emulator::kWarpSize) {
  uint64_t bits = 0;
  std::memcpy(&bits, &value, sizeof value);
  bits = emulator::exchange(mask, bits, emulator::lane() / width * width + source % width);
  std::memcpy(&value, &bits, sizeof value);
  return value;
}

template <class T>
T __shfl_xor_sync(unsigned mask, T value, int flipped_bits) {
  return __shfl_sync(mask, value, emulator::lane() ^ flipped_bits);
}

// A lane whose source would lie outside the warp keeps its own value.
template <class T>
T __shfl_down_sync(unsigned mask, T value, int distance) {
  const int source = emulator::lane() + distance;
  return __shfl_sync(mask, value, source < emulator::kWarpSize ? source : emulator::lane());
}

template <class T>
T __shfl_up_sync(unsigned mask, T value, int distance) {
  const int source = emulator::lane() - distance;
  return __shfl_sync(mask, value, source >= 0 ? source : emulator::lane());
}

inline unsigned __ballot_sync(unsigned mask, int predicate) {
  unsigned votes = 0;
  for (int lane = 0; lane < emulator::kWarpSize; ++lane) {
    if ((mask >> lane & 1) != 0 && __shfl_sync(mask, predicate, lane) != 0) votes |= 1u << lane;
  }
  return votes;
}

inline int __popc(unsigned bits) { return __builtin_popcount(bits); }
inline int __ffs(int bits) { return __builtin_ffs(bits); }
inline float rsqrtf(float x) { return 1 / std::sqrt(x); }

using std::max;
using std::min;
