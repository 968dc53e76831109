// The devices that tests run on. In tests/shim the "GPU" is the emulator.
#pragma once

#include <doctest/doctest.h>

#include <cmath>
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

inline void in_each_precision(Device device, void (*test)(const DeviceOptions&)) {
  for (const DeviceOptions& options : precisions_of(device, 2)) {
    INFO("in ", doctest::String(name_of(options.precision)));
    test(options);
  }
}

// How far two runs of a small network may drift apart, if they add up in different orders.
inline double drift_in(Precision precision) { return precision == Precision::fp32 ? 1e-4 : 3e-2; }

// The root mean square of a - b, as a share of b's. It is infinite if either holds a NaN, or if
// their sizes differ.
template <class Values>
double distance(const Values& a, const Values& b) {
  if (a.size() != b.size()) return INFINITY;
  double difference = 0;
  double size = 0;
  for (size_t i = 0; i < a.size(); ++i) {
    difference += std::pow(a[i] - b[i], 2);
    size += std::pow(b[i], 2);
  }
  if (difference == 0) return 0;
  return std::isnan(difference) ? INFINITY : std::sqrt(difference / size);
}

}  // namespace fillnet::testing

// Two tests, "cpu: NAME" and "gpu: NAME", with one body. It gets `options` in each precision.
#define TEST_ON_DEVICES(name) FILLNET_TEST_ON_DEVICES(name, DOCTEST_ANONYMOUS(on_device_))

#define FILLNET_TEST_ON_DEVICES(name, body)                                                    \
  static void body(const fillnet::DeviceOptions& options);                                     \
  TEST_CASE("cpu: " name) { fillnet::testing::in_each_precision(fillnet::Device::cpu, body); } \
  TEST_CASE(("gpu: " name) * fillnet::testing::on_gpu()) {                                     \
    fillnet::testing::in_each_precision(fillnet::Device::cuda, body);                          \
  }                                                                                            \
  static void body(const fillnet::DeviceOptions& options)
