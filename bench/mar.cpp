// Times the MAR kernel on random data. mar.py runs this beside the same recursion in NumPy.
#include "kernels/mar.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "apps/common/flags.hpp"
#include "engine/buffer.hpp"
#include "kernels/fill.hpp"

namespace fillnet {
namespace {

void report(int rows, int columns, const DeviceOptions& device, bool json) {
  constexpr int kRounds = 5;
  Stream stream(device);
  const Random random{1};
  const Buffer<float> values(stream, {1, columns, rows});
  const Buffer<float> parameters(stream, {1, columns, 3});
  const Buffer<float> psi(stream, {1, 1, rows});
  const Buffer<float> totals(stream, Mar::kTotalsShape);
  const Buffer<float> mask(stream, values.shape());
  stream.run(FillRandom{Distribution::uniform(0, 1), random.fork("values"), values});
  stream.run(FillRandom{Distribution::uniform(0, 1), random.fork("parameters"), parameters});

  const auto simulate = [&] {
    stream.run(Mar{values, parameters, false, random, psi, totals, mask});
  };
  simulate();
  const Graph graph = stream.backend().capture(1, simulate);
  std::vector<double> times(kRounds);
  std::ranges::generate(times,
                        [&] { return 1e3 * stream.backend().seconds_of([&] { graph(1); }); });
  std::ranges::sort(times);

  const std::vector<float> observed = download<float>(stream, mask);
  const double hidden = 1 - std::reduce(observed.begin(), observed.end(), 0.) / rows / columns;
  const std::string where = stream.backend().description();
  if (json) {
    fmt::print("{{\"device\":\"{}\",\"ms\":{},\"hidden_share\":{}}}\n", where, times[kRounds / 2],
               hidden);
  } else {
    fmt::print("{}: {} x {} in {:.2f} ms, {:.1f}% hidden\n", where, rows, columns,
               times[kRounds / 2], 100 * hidden);
  }
}

int run(int argc, char** argv) {
  DeviceOptions device;
  int rows = 28'000;
  int columns = 784;
  bool json = false;
  CLI::App app("Times the simulation of holes that are missing at random.", "bench_mar");
  app.footer("Example: bench_mar --rows 280000 --device cpu");
  app.add_option("--rows", rows, "Default: 28000")->check(between(1, 100'000'000));
  app.add_option("--columns", columns, "Default: 784")->check(between(1, 100'000));
  app.add_flag("--json", json, "Print one object");
  add_device_flags(app, device);
  app.callback([&] { report(rows, columns, device, json); });
  return parse_flags(app, argc, argv).value_or(0);
}

}  // namespace
}  // namespace fillnet

int main(int argc, char** argv) {
  return fillnet::run_program("bench_mar", [&] { return fillnet::run(argc, argv); });
}
