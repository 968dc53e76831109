// A short, seeded run of the fuzz targets, for builds without libFuzzer.
#include "tests/fuzz/targets.hpp"
#include "tests/io/helpers.hpp"

namespace fillnet::test {
namespace {

constexpr int kMutations = 300;

std::string mutated(std::string bytes, std::mt19937& random) {
  for (auto edits = 1 + random() % 3; edits > 0 && !bytes.empty(); --edits) {
    const size_t at = random() % bytes.size();
    const size_t length = random() % 8;
    switch (random() % 4) {
      case 0: bytes[at] = static_cast<char>(random()); break;
      case 1: bytes[at] = bytes[random() % bytes.size()]; break;
      case 2: bytes.erase(at, length); break;
      default: bytes.insert(at, bytes.substr(random() % bytes.size(), length));
    }
  }
  return bytes;
}

void mutate_seeds(const std::string& folder, void (*target)(const std::string&)) {
  for (const auto& entry :
       std::filesystem::directory_iterator(FILLNET_SOURCE_DIR "/tests/fuzz/seeds/" + folder)) {
    CAPTURE(entry.path().string());
    const std::string seed = read_file(entry.path());
    CHECK_NOTHROW(target(seed));
    std::mt19937 random(1);
    int refusals = 0;
    for (int k = 0; k < kMutations; ++k) {
      try {
        target(mutated(seed, random));
      } catch (const std::runtime_error&) {
        ++refusals;
      }
    }
    CHECK(refusals > 0);
  }
}

TEST_CASE("damaged tables are read or refused") { mutate_seeds("table", fuzz::table); }
TEST_CASE("damaged arrays are read or refused") { mutate_seeds("array", fuzz::array); }
TEST_CASE("damaged models are read or refused") { mutate_seeds("model", fuzz::model); }

}  // namespace
}  // namespace fillnet::test
