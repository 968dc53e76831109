// The devices that tests run on. In tests/shim the "GPU" is the emulator.
#pragma once

#include <doctest/doctest.h>

#include <cstdlib>
#include <vector>

#include "engine/stream.hpp"

namespace fillnet::testing {

// For TEST_CASE("..." * on_gpu()). With FILLNET_REQUIRE_GPU set, a missing GPU fails the test.
inline doctest::skip on_gpu() {
  if (std::getenv("FILLNET_REQUIRE_GPU") != nullptr) return doctest::skip(false);
  if constexpr (FILLNET_HAS_CUDA) return doctest::skip(!gpu_is_present());
  return doctest::skip(true);
}

// The device in each precision that it has.
inline std::vector<DeviceOptions> precisions_of(Device device, int threads = 1) {
  std::vector<DeviceOptions> all{{device, Precision::fp32, threads}};
  if (device == Device::cpu ? Cpu::supports_bf16() : Stream({device}).uses_bf16()) {
    if (device == Device::cuda) all.push_back({device, Precision::tf32, threads});
    all.push_back({device, Precision::bf16, threads});
  }
  return all;
}

}  // namespace fillnet::testing
