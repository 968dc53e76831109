#include "kernels/cpu/philox.hpp"

#include <Random123/philox.h>

#include "kernels/cpu/loops.hpp"

namespace fillnet::cpu {

void random_words(const Random& random, int member, size_t first, int count, uint32_t* words) {
  vectorised([&] {
    const philox4x32_key_t key{
        {static_cast<uint32_t>(random.seed), static_cast<uint32_t>(random.seed >> 32)}};
    const auto first_quad = static_cast<uint32_t>(first / 4);
    const uint32_t step = random.step(member);
    const uint32_t purpose = random.purpose;
    const auto who = static_cast<uint32_t>(member);
    const int quads = divide_up(count, 4);
    uint32_t* const out = words;

    // No `omp simd` here: it would put Philox's structs in memory, and the loop would stay scalar.
    for (int i = 0; i < quads; ++i) {
      const philox4x32_ctr_t counter{{first_quad + i, who, step, purpose}};
      const philox4x32_ctr_t bits = philox4x32(counter, key);
      for (int lane = 0; lane < 4; ++lane) out[4 * i + lane] = bits.v[lane];
    }
  });
}

}  // namespace fillnet::cpu
