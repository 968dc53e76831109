// fp64 maths for the cases. None of it is shared with the kernels, or agreement would prove
// nothing.
#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <numbers>

#include "kernels/random.hpp"

namespace fillnet::testing::reference {

using Words = std::array<uint32_t, 4>;

// Philox4x32-10, from Salmon and others, "Parallel random numbers: as easy as 1, 2, 3" (2011).
inline Words philox(Words words, uint64_t key) {
  auto low_key = static_cast<uint32_t>(key);
  auto high_key = static_cast<uint32_t>(key >> 32);
  for (int round = 0; round < 10; ++round) {
    const uint64_t first = uint64_t{0xd2511f53} * words[0];
    const uint64_t second = uint64_t{0xcd9e8d57} * words[2];
    words = {
        static_cast<uint32_t>(second >> 32) ^ words[1] ^ low_key, static_cast<uint32_t>(second),
        static_cast<uint32_t>(first >> 32) ^ words[3] ^ high_key, static_cast<uint32_t>(first)};
    low_key += 0x9e3779b9;
    high_key += 0xbb67ae85;
  }
  return words;
}

// The middle of one of 2^23 equal parts of (0, 1).
inline double uniform(uint32_t word) { return std::ldexp((word >> 9) + 0.5, -23); }

// The normal distribution's quantile, by Newton's method.
inline double normal(uint32_t word) {
  double x = 0;
  for (double change = 1; std::abs(change) > 1e-8; x -= change) {
    const double density = std::exp(-x * x / 2) / std::sqrt(2 * std::numbers::pi);
    change = (std::erfc(-x / std::numbers::sqrt2) / 2 - uniform(word)) / density;
  }
  return x;
}

inline double draw(const Distribution& distribution, uint32_t word) {
  return distribution.offset +
         distribution.scale * (distribution.is_normal ? normal(word) : uniform(word));
}

inline double logistic(double x) { return 1 / (1 + std::exp(-x)); }

// By central differences, so that no gradient's formula is taken on trust.
template <class Function>
double derivative(const Function& function, double x, double step = 1e-6) {
  return (function(x + step) - function(x - step)) / (2 * step);
}

// term(0) + ... + term(count - 1)
template <class Term>
double sum(int count, const Term& term) {
  double total = 0;
  for (int i = 0; i < count; ++i) total += term(i);
  return total;
}

}  // namespace fillnet::testing::reference
