// Random numbers with no generator state.
//
// Philox4x32-10 is a keyed hash from a counter to four random words. The key is the seed, and the
// counter says what the words are for: (index / 4, member, step, purpose). So a draw does not
// depend on which thread or device makes it, a replayed graph draws afresh because the step moves
// on, and a checkpoint has nothing random to save. The GPU takes Philox from cuRAND and the CPU
// from Random123.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "kernels/maths.hpp"

namespace fillnet {

struct Random {
  uint64_t seed = 0;
  uint32_t purpose = 0;
  uint32_t part = 0;                // which of a batch's equal parts this rank has
  const uint32_t* steps = nullptr;  // on the device, one per member; null stands for step 0

  // An independent source, named by a number or a word. (The hash is FNV-1a.)
  constexpr Random fork(uint32_t number) const {
    return {seed, (purpose ^ number ^ 0x811c9dc5) * 0x01000193, part, steps};
  }
  constexpr Random fork(std::string_view name) const {
    Random forked = *this;
    for (const char letter : name) forked = forked.fork(static_cast<uint8_t>(letter));
    return forked;
  }

  constexpr uint32_t step(int member) const { return steps == nullptr ? 0 : steps[member]; }

  // Where this part's draws start, if each part takes so many. Ranks then draw as one process does.
  constexpr size_t start(size_t per_part) const { return part * per_part; }
};

// Uniform on (0, 1), ends excluded. The arithmetic is exact, so every device gets the same value.
FILLNET_HOST_DEVICE inline float to_uniform(uint32_t word) {
  return (static_cast<float>(static_cast<int32_t>(word >> 9)) + 0.5f) * 0x1p-23f;
}

// Standard normal, as sqrt(2) erfinv(2u - 1). The coefficients are those of M. Giles,
// "Approximating the erfinv function" (2010).
FILLNET_HOST_DEVICE inline float to_normal(uint32_t word) {
  const float x = 2 * to_uniform(word) - 1;
  const float w = -fast_log((1 - x) * (1 + x));
  const float centre =
      polynomial(w - 2.5f, 1.50140941f, 0.246640727f, -0.00417768164f, -0.00125372503f,
                 0.00021858087f, -4.39150654e-6f, -3.5233877e-6f, 3.43273939e-7f, 2.81022636e-8f);
  const float tail = polynomial(sqrtf(at_least(w, 0)) - 3, 2.83297682f, 1.00167406f, 0.00943887047f,
                                -0.0076224613f, 0.00573950773f, -0.00367342844f, 0.00134934322f,
                                0.000100950558f, -0.000200214257f);
  return 1.41421356f * x * (w < 5 ? centre : tail);
}

// offset + scale * (a uniform or a standard normal draw). With no scale it is a constant.
struct Distribution {
  float offset = 0;
  float scale = 0;
  bool is_normal = false;

  static constexpr Distribution constant(float value) { return {value, 0, false}; }
  static constexpr Distribution uniform(float low, float high) { return {low, high - low, false}; }
  static constexpr Distribution normal(float mean, float spread) { return {mean, spread, true}; }

  FILLNET_HOST_DEVICE float draw(uint32_t word) const {
    return offset + scale * (is_normal ? to_normal(word) : to_uniform(word));
  }
};

}  // namespace fillnet
