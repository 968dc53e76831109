#pragma once

#include <cstddef>

#include "kernels/random.hpp"

namespace fillnet::cpu {

// Writes a member's random words from `first`, a multiple of 4. `count` is rounded up to one.
void random_words(const Random&, int member, size_t first, int count, uint32_t* words);

}  // namespace fillnet::cpu
