// libFuzzer's entry point, compiled once for each target.
#include <cstdint>
#include <stdexcept>

#include "tests/fuzz/targets.hpp"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  try {
    fillnet::fuzz::FILLNET_FUZZ_TARGET(std::string(data, data + size));
    return 0;
  } catch (const std::runtime_error&) {
    return 0;  // a refusal
  }
}
