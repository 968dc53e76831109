#include "bench/kernels/measure.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "kernels/fill.hpp"
#include "kernels/matmul.hpp"

namespace fillnet::bench {
namespace {

using testing::Kind;
using testing::Size;

// Over four times the L2 cache of an H200. A launch then finds next to nothing of the last one
// there.
constexpr double kBeyondCaches = 256 << 20;
constexpr double kMostCopied = 2 * kBeyondCaches;  // read and written; the rate no longer changes

// Arithmetic on zeros draws less power, and would raise the ceiling.
OperandBuffer random_matrix(Stream& stream, Shape shape, bool bf16) {
  OperandBuffer matrix(stream, shape, bf16);
  stream.run(FillRandom{Distribution::uniform(-1, 1), {}, matrix});
  return matrix;
}

}  // namespace

std::string text_of(Size size) {
  const std::string matrix = fmt::format("{}x{}", size.rows, size.cols);
  return size.depth > 0 ? fmt::format("{}x{}", matrix, size.depth) : matrix;
}

// Cases differ in their arrays, and some narrow them, so a short trial finds the bytes of a row.
Size Bench::beyond_caches(const testing::Case& entry, int depth) const {
  constexpr int kRows = 256;
  Size size{{1, kRows, 4096}, depth};
  testing::Trial trial(stream_, size, {.samples = 1});
  entry.body(trial);
  size.rows *= static_cast<int>(std::ceil(kBeyondCaches / trial.footprint()));
  return size;
}

std::vector<Size> Bench::sizes_for(const testing::Case& entry) const {
  if (entry.rung) return {entry.rung->timed_at};
  const bool gpu = stream_.backend().gpu() != nullptr;
  const Shape in_cache = gpu ? Shape{1, 1024, 1024} : Shape{1, 128, 256};
  switch (entry.kind) {
    case Kind::memory: return {{in_cache}, beyond_caches(entry, 0)};
    case Kind::update: return {{in_cache, 64}, beyond_caches(entry, 64)};
    case Kind::product:
      if (gpu) return {{{1, 256, 2000}, 2000}, {{1, 4096, 4096}, 4096}};
      return {{{1, 256, 256}, 256}, {{1, 2000, 2000}, 2000}};
    case Kind::solve: return {{in_cache}, {{1, 16 * in_cache.rows, in_cache.cols}}};
    case Kind::sort: return {{{1, 256, 1000}}, {{1, 2, 2'000'000}}};
    default: return {{{1, 1, 1}}};
  }
}

// A graph of many launches leaves no gaps between them for the host's overhead to show in.
Timing Bench::time(const std::function<void()>& launch, bool capturable) {
  constexpr double kSampleSeconds = 2e-3;
  constexpr int kSamples = 11;
  Backend& backend = stream_.backend();
  launch();  // libraries make their plans
  const double first = std::max(backend.seconds_of(launch), 1e-6);
  const int repeats = static_cast<int>(std::ceil(kSampleSeconds / first));
  std::function<void()> sample = [&] {
    for (int i = 0; i < repeats; ++i) {
      launch();
      backend.join();
    }
  };
  if (capturable) sample = [graph = backend.capture(1, sample)] { graph(1); };

  sample();
  std::vector<double> seconds(kSamples);
  for (double& one : seconds) one = backend.seconds_of(sample) / repeats;
  std::ranges::sort(seconds);
  const double median = seconds[kSamples / 2];
  return {median, (seconds[kSamples * 3 / 4] - seconds[kSamples / 4]) / median};
}

// A copy that moves as many bytes meets the same caches and the same launch cost. The ceiling is
// the faster of our own copy and the platform's memcpy.
double Bench::copy_bytes_per_second(double bytes) {
  constexpr int kCols = 1024;
  const int rows = static_cast<int>(std::ceil(std::min(bytes, kMostCopied) / (8 * kCols)));
  double& rate = copy_rates_[rows];
  if (rate > 0) return rate;

  const OperandBuffer from = random_matrix(stream_, {1, rows, kCols}, false);
  const Buffer<float> to(stream_, from.shape());
  const size_t size = to.size() * sizeof(float);
  const auto own = [&] { stream_.run(Convert{from, to}); };
  const auto platform = [&] {
    stream_.backend().copy_rows(to.data, size, from.data, size, size, 1);
  };
  rate = 2 * static_cast<double>(size) /
         std::min(time(own, true).seconds, time(platform, false).seconds);
  return rate;
}

Roofs Bench::roofs() { return {copy_bytes_per_second(kMostCopied), product_flops_per_second()}; }

double Bench::product_flops_per_second() {
  if (product_rate_ > 0) return product_rate_;
  const int side = stream_.backend().gpu() != nullptr ? 8192 : 1536;
  const auto square = [&] { return random_matrix(stream_, {1, side, side}, stream_.uses_bf16()); };
  const OperandBuffer a = square();
  const OperandBuffer b = square();
  const OperandBuffer output = square();
  const auto multiply = [&] { stream_.run(Matmul{.a = a, .b = b, .output = output}); };
  product_rate_ = 2 * std::pow(side, 3) / time(multiply, true).seconds;
  return product_rate_;
}

Result Bench::measure(const testing::Case& entry, Size size) {
  testing::Trial trial(stream_, size, {.samples = 500});
  entry.body(trial);
  trial.finish();

  Result result{entry.name, size, time(trial.launch(), entry.kind != Kind::sort), trial.bytes(),
                trial.flops()};
  if (entry.kind == Kind::sort || entry.kind == Kind::latency) return result;
  const double copying = result.bytes / copy_bytes_per_second(result.bytes);
  const double multiplying = result.flops > 0 ? result.flops / product_flops_per_second() : 0;
  result.ceiling = copying > multiplying ? "copy" : "matmul";
  result.share = std::max(copying, multiplying) / result.timing.seconds;
  return result;
}

}  // namespace fillnet::bench
