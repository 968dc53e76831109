// Scalar functions for both back ends.
//
// The C library's exp and log are calls, which keep a CPU loop from being vectorised. These are
// branch-free polynomials, good to a few units in the last place.
#pragma once

#include <cmath>
#include <cstdint>
#include <cstring>

#ifdef __CUDACC__
#define FILLNET_HOST_DEVICE __host__ __device__
#else
#define FILLNET_HOST_DEVICE
#endif

// Before a short loop over a local array: unrolled, the array lives in registers.
#if defined(__CUDA_ARCH__)
#define FILLNET_UNROLL _Pragma("unroll")
#elif defined(__CUDACC__)
#define FILLNET_UNROLL
#else
#define FILLNET_UNROLL _Pragma("GCC unroll 16")
#endif

namespace fillnet {

FILLNET_HOST_DEVICE inline uint32_t to_bits(float value) {
  uint32_t bits = 0;
  memcpy(&bits, &value, sizeof bits);
  return bits;
}

FILLNET_HOST_DEVICE inline float from_bits(uint32_t bits) {
  float value = 0;
  memcpy(&value, &bits, sizeof value);
  return value;
}

constexpr bool is_nan(float value) { return value != value; }

// Unlike fmaxf and fminf, these are one instruction on a CPU, and a NaN in `value` comes out.
constexpr float at_least(float value, float low) { return value < low ? low : value; }
constexpr float at_most(float value, float high) { return value > high ? high : value; }
constexpr float clamp(float value, float low, float high) {
  return at_most(at_least(value, low), high);
}

// c0 + c1 x + c2 x^2 + ...
template <class... Rest>
constexpr float polynomial(float x, float c0, Rest... rest) {
  if constexpr (sizeof...(rest) == 0) {
    return c0;
  } else {
    return c0 + x * polynomial(x, rest...);
  }
}

inline constexpr float kLn2 = 0.693147181f;

// e^x = 2^n e^r, with n whole and |r| <= ln(2) / 2. Saturates near the ends of the float range.
FILLNET_HOST_DEVICE inline float fast_exp(float x) {
  constexpr float kRounder = 0x1.8p23f;  // adding it leaves the nearest integer in the low bits
  x = clamp(x, -87.f, 88.f);
  const float shifted = x * (1 / kLn2) + kRounder;
  const float n = shifted - kRounder;
  const float r = x - n * 0.693359375f + n * 2.12194440e-4f;  // ln(2) in two parts, one exact
  const float series =
      polynomial(r, 1.f, 1.f, 1.f / 2, 1.f / 6, 1.f / 24, 1.f / 120, 1.f / 720, 1.f / 5040);
  return series * from_bits((to_bits(shifted) + 127) << 23);
}

// For positive, normal x = 2^n m, with m between sqrt(1/2) and sqrt(2): log m = 2 atanh(s).
FILLNET_HOST_DEVICE inline float fast_log(float x) {
  const int32_t n = static_cast<int32_t>(to_bits(x) - to_bits(0.707106781f)) >> 23;
  const float m = from_bits(to_bits(x) - (static_cast<uint32_t>(n) << 23));
  const float s = (m - 1) / (m + 1);
  const float log_m = 2 * s * polynomial(s * s, 1.f, 1.f / 3, 1.f / 5, 1.f / 7, 1.f / 9);
  return static_cast<float>(n) * kLn2 + log_m + (x - x);  // the last term passes NaN on
}

FILLNET_HOST_DEVICE inline float sigmoid(float x) { return 1 / (1 + fast_exp(-x)); }

// log(1 + x) for x from 0 to 1, by a Chebyshev fit, which needs no division.
constexpr float log_one_plus(float x) {
  return x * polynomial(x, 0.99999981f, -0.499974494f, 0.332761766f, -0.244996117f, 0.17757024f,
                        -0.107853679f, 0.0442141923f, -0.0085746762f);
}

// log(1 + e^x), without overflow.
FILLNET_HOST_DEVICE inline float softplus(float x) {
  return at_least(x, 0) + log_one_plus(fast_exp(-fabsf(x)));
}

}  // namespace fillnet
