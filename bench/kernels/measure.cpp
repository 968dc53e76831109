#include "bench/kernels/measure.hpp"

#include <algorithm>

#include "kernels/fill.hpp"
#include "kernels/matmul.hpp"

namespace fillnet::bench {
namespace {

using testing::Kind;
using testing::Size;

// Arithmetic on zeros draws less power, and would raise the ceiling.
OperandBuffer random_matrix(Stream& stream, Shape shape, bool bf16) {
  OperandBuffer matrix(stream, shape, bf16);
  stream.run(FillRandom{Distribution::uniform(-1, 1), {}, matrix});
  return matrix;
}

}  // namespace

std::vector<Size> Bench::sizes_for(Kind kind) const {
  const bool gpu = stream_.backend().gpu() != nullptr;
  switch (kind) {
    case Kind::memory:
      if (gpu) return {{{1, 1024, 1024}}, {{1, 16384, 4096}}};
      return {{{1, 128, 256}}, {{1, 8192, 4096}}};
    case Kind::product:
      if (gpu) return {{{1, 256, 2000}, 2000}, {{1, 4096, 4096}, 4096}};
      return {{{1, 256, 256}, 256}, {{1, 2000, 2000}, 2000}};
    case Kind::update:
      if (gpu) return {{{1, 1024, 1024}, 64}, {{1, 8192, 4096}, 64}};
      return {{{1, 128, 256}, 64}, {{1, 4096, 4096}, 64}};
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
  constexpr double kMostBytes = 1 << 29;  // beyond every cache, where the rate no longer changes
  const int rows = static_cast<int>(std::ceil(std::min(bytes, kMostBytes) / (8 * kCols)));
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
