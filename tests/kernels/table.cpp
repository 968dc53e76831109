// Runs every case of cases/ at every size, directly and from a graph, on every device.
#include <fmt/core.h>

#include "tests/devices.hpp"
#include "tests/kernels/cases/trial.hpp"

namespace fillnet::testing {
namespace {

// Members, rows, columns and depth: one element, odd ones, exact multiples, and sizes past a span,
// a tile and a block in each direction.
constexpr Size kSizes[] = {{{1, 1, 1}, 1},     {{3, 5, 7}, 3},    {{2, 1, 9}, 17},
                           {{2, 13, 1}, 1},    {{1, 64, 64}, 64}, {{2, 67, 131}, 37},
                           {{1, 133, 19}, 131}};

// The sanitizers are slow, and see most in bare buffers.
constexpr Size kBriefSizes[] = {{{3, 5, 7}, 3}, {{2, 67, 131}, 37}};
bool is_brief() { return std::getenv("FILLNET_BRIEF") != nullptr; }

// Deep enough for a product to go in several blocks, and for an update to leave it to the library.
constexpr Size kDeep{{2, 3, 5}, 531};

// Only sizes like these make the CPU share one member between threads.
constexpr Size kLargeSizes[] = {{{1, 301, 77}, 33}, {{1, 41, 2077}, 9}};

// Enough for a CPU's update to go in several bands.
constexpr Size kBanded{{1, 77, 1020}, 5};

// Wide enough for a GPU to give a row a whole block.
constexpr Size kWide{{2, 3, 1157}, 2};

// Tall enough for the sums of columns to go in several slabs, and in several rounds of loads.
constexpr Size kTall{{2, 1101, 130}};

// The kernels that take another path at such a size.
constexpr std::pair<const char*, Size> kOwnSizes[] = {
    {"matmul", kDeep}, {"fused_update", kDeep}, {"fused_update", kBanded}, {"layer_norm", kWide},
    {"mse", kWide},    {"sigmoid_bce", kWide},  {"softmax_loss", kWide},   {"column_sums", kTall}};

void check(const Case& entry, Stream& stream, Size size, bool replayed) {
  try {
    Trial trial(stream, size, {.replayed = replayed});
    entry.body(trial);
    trial.finish();
    CHECK(trial.bytes() > 0);
  } catch (const std::exception& error) {
    FAIL_CHECK(fmt::format("{} on {}, {}x{}x{} depth {}{}: {}", entry.name,
                           stream.backend().description(), size.members, size.rows, size.cols,
                           size.depth, replayed ? ", replayed" : "", error.what()));
  }
}

void check_sizes(const Case& entry, Stream& stream, std::span<const Size> sizes) {
  for (const auto& [name, size] : kOwnSizes) {
    if (entry.name.starts_with(name)) check(entry, stream, size, false);
  }
  const bool replays = entry.kind != Kind::sort && !entry.rung;
  for (const Size& size : sizes) {
    if (!replays || !is_brief()) check(entry, stream, size, false);
    if (replays) check(entry, stream, size, true);
  }
}

// FILLNET_KERNEL narrows the table to the cases whose names start with it.
void check_table(Device device, int threads, std::span<const Size> sizes) {
  const char* const wanted = std::getenv("FILLNET_KERNEL");
  for (const DeviceOptions& options : precisions_of(device, threads)) {
    if (is_brief() && options.precision == Precision::tf32) continue;
    Stream stream(options);
    const Allocation pin(stream, 1);  // or a GPU's driver would unmap its pool after every case
    for (const Case& entry : all_cases()) {
      if (wanted != nullptr && !entry.name.starts_with(wanted)) continue;
      if (!entry.runs_on(stream)) continue;
      const bool multiplies =
          !entry.rung && (entry.kind == Kind::product || entry.kind == Kind::update);
      if (options.precision == Precision::tf32 && !multiplies) continue;  // it is fp32 to them
      check_sizes(entry, stream, sizes);
    }
  }
}

TEST_CASE("cpu: kernels match their references on one thread") {
  check_table(Device::cpu, 1, kSizes);
}

TEST_CASE("cpu: kernels match their references on three threads") {
  check_table(Device::cpu, 3, kSizes);
  check_table(Device::cpu, 3, kLargeSizes);
}

TEST_CASE("gpu: kernels match their references" * on_gpu()) {
  check_table(Device::cuda, 1, is_brief() ? std::span<const Size>(kBriefSizes) : kSizes);
}

TEST_CASE("gpu: kernels match their references at large sizes" * on_gpu()) {
  check_table(Device::cuda, 1, kLargeSizes);
}

}  // namespace
}  // namespace fillnet::testing
