#pragma once

#include <random>

#include "kernels/random.hpp"

namespace fillnet {

// A generator for the few choices that are made on the host, such as which rows to hold out.
inline std::mt19937_64 host_generator(Random random) {
  std::seed_seq seeds{static_cast<uint32_t>(random.seed), static_cast<uint32_t>(random.seed >> 32),
                      random.purpose};
  return std::mt19937_64(seeds);
}

}  // namespace fillnet
