// Four neighbouring elements, which a thread loads or stores with one instruction.
#pragma once

#include <cuda_bf16.h>
#include <cuda_runtime.h>

#include "kernels/matrix.hpp"

namespace fillnet::cuda {

template <class T>
struct alignas(4 * sizeof(T)) Four {
  T values[4];

  __device__ T& operator[](int i) { return values[i]; }
  __device__ const T& operator[](int i) const { return values[i]; }
};

using Quad = Four<float>;

// The address must be a multiple of four elements into an aligned buffer.
template <class T>
__device__ Four<T> load(const T* address) {
  return *reinterpret_cast<const Four<T>*>(address);
}

template <class T>
__device__ void store(T* address, const Four<T>& values) {
  *reinterpret_cast<Four<T>*>(address) = values;
}

__device__ inline void store_rounded(Bf16* address, const Quad& quad) {
  const auto pair = [&](int i) {  // one instruction rounds two
    const __nv_bfloat162_raw both = __floats2bfloat162_rn(quad[i], quad[i + 1]);
    return both.x | unsigned{both.y} << 16;
  };
  *reinterpret_cast<uint2*>(address) = {pair(0), pair(2)};
}

// Loading is a step apart from widening, so that several loads can be under way before the first
// is used. Four bf16 stay packed in two registers until then.
__device__ inline Quad load_packed(const float* address) { return load(address); }
__device__ inline uint2 load_packed(const Bf16* address) {
  return *reinterpret_cast<const uint2*>(address);
}

__device__ inline Quad widened(const Quad& quad) { return quad; }
__device__ inline Quad widened(uint2 pairs) {
  return {from_bits(pairs.x << 16), from_bits(pairs.x & 0xffff0000), from_bits(pairs.y << 16),
          from_bits(pairs.y & 0xffff0000)};
}

// All threads take the same side of these branches, so they cost next to nothing.
__device__ inline Quad load(const Operand& matrix, size_t index) {
  if (!matrix.is_bf16) return load(matrix.as<float>().data + index);
  return widened(load_packed(matrix.as<Bf16>().data + index));
}

__device__ inline void store(const Operand& matrix, size_t index, const Quad& quad) {
  if (matrix.is_bf16) return store_rounded(matrix.as<Bf16>().data + index, quad);
  store(matrix.as<float>().data + index, quad);
}

__device__ inline void store_one(const Operand& matrix, size_t index, float value) {
  if (matrix.is_bf16) {
    matrix.as<Bf16>().data[index] = value;
  } else {
    matrix.as<float>().data[index] = value;
  }
}

}  // namespace fillnet::cuda
