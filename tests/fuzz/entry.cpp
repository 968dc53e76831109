// libFuzzer's entry point. The environment variable FILLNET_FUZZ_TARGET picks the target.
#include <cstdint>
#include <cstdlib>
#include <map>
#include <stdexcept>

#include "tests/fuzz/targets.hpp"

namespace fillnet::fuzz {
namespace {

using Target = void (*)(const std::string&);

Target chosen_target() {
  const std::map<std::string, Target> targets{{"table", table}, {"array", array}, {"model", model}};
  const char* name = std::getenv("FILLNET_FUZZ_TARGET");
  return targets.at(name != nullptr ? name : "table");
}

}  // namespace
}  // namespace fillnet::fuzz

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  static const auto target = fillnet::fuzz::chosen_target();
  try {
    target(std::string(data, data + size));
    return 0;
  } catch (const std::runtime_error&) {
    return 0;  // a refusal
  }
}
