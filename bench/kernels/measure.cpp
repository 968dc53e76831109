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

constexpr int kSamples = 11;

double quantile(std::vector<double> values, double share) {
  std::ranges::sort(values);
  return values[static_cast<size_t>(share * static_cast<double>(values.size()))];
}

double median_of(const std::function<double()>& timer, int samples) {
  std::vector<double> seconds(samples);
  std::ranges::generate(seconds, timer);
  return quantile(seconds, 0.5);
}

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
Bench::Timer Bench::timer_of(const std::function<void()>& launch, bool capturable) {
  constexpr double kSampleSeconds = 2e-3;
  Backend& backend = stream_.backend();
  launch();  // libraries make their plans
  const double first = std::max(backend.seconds_of(launch), 1e-6);
  const int repeats = static_cast<int>(std::ceil(kSampleSeconds / first));
  std::function<void()> sample = [=, &backend] {
    for (int i = 0; i < repeats; ++i) {
      launch();
      backend.join();
    }
  };
  if (capturable) sample = [graph = backend.capture(1, sample)] { graph(1); };
  sample();
  return [=, &backend] {
    launch();  // brings back into the caches what another timer pushed out
    backend.join();
    return backend.seconds_of(sample) / repeats;
  };
}

// A copy that moves as many bytes meets the same caches and the same launch cost. The ceiling is
// the faster of our own copy and the platform's memcpy.
Bench::Timer Bench::copy_timer(double bytes) {
  constexpr int kCols = 1024;
  const int rows = static_cast<int>(std::ceil(std::min(bytes, kMostCopied) / (8 * kCols)));
  if (!copied_.empty() && copied_[0].rows < rows) copied_.clear();
  while (copied_.size() < 2) copied_.push_back(random_matrix(stream_, {1, rows, kCols}, false));
  const Operand from = copied_[0].with_rows(rows);
  const Operand to = copied_[1].with_rows(from.rows);
  const size_t size = to.size() * sizeof(float);
  const Timer own = timer_of([=, this] { stream_.run(Convert{from, to}); }, true);
  const Timer platform = timer_of(
      [=, this] { stream_.backend().copy_rows(to.data, size, from.data, size, size, 1); }, false);
  const Timer faster = median_of(own, 3) < median_of(platform, 3) ? own : platform;
  return [=] { return bytes / (2 * static_cast<double>(size)) * faster(); };
}

Bench::Timer Bench::product_timer(double flops) {
  if (flops == 0) return [] { return 0.; };
  const int side = stream_.backend().gpu() != nullptr ? 8192 : 1536;
  while (multiplied_.size() < 3)
    multiplied_.push_back(random_matrix(stream_, {1, side, side}, stream_.uses_bf16()));
  const Matmul product{.a = multiplied_[0], .b = multiplied_[1], .output = multiplied_[2]};
  const Timer square = timer_of([=, this] { stream_.run(product); }, true);
  return [=] { return flops / (2 * std::pow(side, 3)) * square(); };
}

Roofs Bench::roofs() {
  return {kMostCopied / median_of(copy_timer(kMostCopied), kSamples),
          1 / median_of(product_timer(1), kSamples)};
}

// A shared machine's speed changes from one second to the next. So each sample of the kernel is
// compared with a sample of its ceiling that was taken straight after it.
Result Bench::measure(const testing::Case& entry, Size size) {
  testing::Trial trial(stream_, size, {.samples = 500});
  entry.body(trial);
  trial.finish();

  const Timer kernel = timer_of(trial.launch(), entry.kind != Kind::sort);
  const bool has_ceiling = entry.kind != Kind::sort && entry.kind != Kind::latency;
  const Timer copy = has_ceiling ? copy_timer(trial.bytes()) : [] { return 0.; };
  const Timer product = product_timer(trial.flops());
  std::vector<double> seconds, of_copy, of_product;
  for (int i = 0; i < kSamples; ++i) {
    seconds.push_back(kernel());
    of_copy.push_back(copy() / seconds.back());
    of_product.push_back(product() / seconds.back());
  }

  const double median = quantile(seconds, 0.5);
  const double spread = (quantile(seconds, 0.75) - quantile(seconds, 0.25)) / median;
  Result result{entry.name, size, {median, spread}, trial.bytes(), trial.flops()};
  const double copying = quantile(of_copy, 0.5);
  const double multiplying = quantile(of_product, 0.5);
  result.share = std::max(copying, multiplying);
  if (has_ceiling) result.ceiling = copying > multiplying ? "copy" : "matmul";
  return result;
}

}  // namespace fillnet::bench
