// bench_kernels: checks, and then times, every kernel on the device at hand.
#include <fmt/core.h>

#include <nlohmann/json.hpp>

#ifdef __GLIBC__
#include <malloc.h>
#endif

#include "apps/common/flags.hpp"
#include "bench/kernels/chart.hpp"
#include "io/output.hpp"

namespace fillnet::bench {
namespace {

struct Request {
  std::string filter;
  std::string chart;
  bool json = false;
  DeviceOptions device;
};

constexpr const char* kRow = "{:<36} {:>16} {:>10} {:>7} {:>8} {:>9}  {}\n";

void print_row(const Result& result) {
  const auto [seconds, spread] = result.timing;
  fmt::print(
      fmt::runtime(kRow), result.kernel, text_of(result.size), fmt::format("{:.2f}", seconds * 1e6),
      fmt::format("{:.1f}%", spread * 100), fmt::format("{:.1f}", result.bytes / seconds * 1e-9),
      result.flops > 0 ? fmt::format("{:.0f}", result.flops / seconds * 1e-9) : "",
      result.share > 0 ? fmt::format("{:3.0f}% of {}", result.share * 100, result.ceiling) : "");
  std::fflush(stdout);
}

nlohmann::json json_of(const Result& result) {
  const auto [seconds, spread] = result.timing;
  return {{"kernel", result.kernel},
          {"size", text_of(result.size)},
          {"median_us", seconds * 1e6},
          {"spread", spread},
          {"gb_per_s", result.bytes / seconds * 1e-9},
          {"gflop_per_s", result.flops / seconds * 1e-9},
          {"ceiling", result.ceiling},
          {"share_of_ceiling", result.share}};
}

std::vector<testing::Case> chosen_cases(const std::string& filter, const Stream& stream) {
  std::vector<testing::Case> cases = testing::all_cases();
  std::erase_if(cases, [&](const testing::Case& entry) {
    const bool named =
        entry.name == filter || (entry.timed && entry.name.find(filter) != std::string::npos);
    return !named || !entry.runs_on(stream);
  });
  if (cases.empty()) {
    throw std::runtime_error(fmt::format("no kernel that runs on {} has '{}' in its name",
                                         stream.backend().description(), filter));
  }
  return cases;
}

// Each case takes hundreds of megabytes on the host. Reusing them spares the next one page faults.
void keep_freed_memory() {
#ifdef __GLIBC__
  mallopt(M_MMAP_MAX, 0);
  mallopt(M_TRIM_THRESHOLD, -1);
#endif
}

// Adds the case's timings to `results`. Returns whether the kernel was right at every size.
bool measure(Bench& bench, const testing::Case& entry, bool print, std::vector<Result>& results) {
  std::string where;
  try {
    for (const testing::Size& size : bench.sizes_for(entry)) {
      where = " at " + text_of(size);
      results.push_back(bench.measure(entry, size));
      if (print) print_row(results.back());
    }
    return true;
  } catch (const std::exception& error) {
    fmt::print(stderr, "{} failed{}: {}\n", entry.name, where, error.what());
    return false;
  }
}

// Returns whether every kernel gave the right result.
bool run(const Request& request) {
  if (!request.chart.empty()) check_writable(request.chart);
  keep_freed_memory();
  Stream stream(request.device);
  const std::vector<testing::Case> cases = chosen_cases(request.filter, stream);
  const std::string device = stream.backend().description();
  if (!request.json) {
    fmt::print("{}\n", device);
    fmt::print(fmt::runtime(kRow), "kernel", "size", "median us", "spread", "GB/s", "GFLOP/s",
               "ceiling");
  }

  Bench bench(stream);
  std::vector<Result> results;
  bool all_right = true;
  for (const testing::Case& entry : cases) {
    all_right = measure(bench, entry, !request.json, results) && all_right;
  }
  if (request.json) {
    nlohmann::json list = nlohmann::json::array();
    for (const Result& result : results) list.push_back(json_of(result));
    fmt::print("{}\n", nlohmann::json{{"device", device}, {"results", list}}.dump(2));
  }
  if (!request.chart.empty()) write_file(request.chart, chart(device, bench.roofs(), results));
  return all_right;
}

int parse_and_run(int argc, char** argv) {
  Request request;
  CLI::App app(
      "Checks each kernel against an fp64 reference, then times it in the cache and beyond.",
      "bench_kernels");
  app.footer(
      "The spread is the interquartile range. The ceiling is a copy of as many bytes or a large\n"
      "matrix product, whichever binds, measured in the same run.\n\n"
      "Examples:\n  bench_kernels matmul --precision bf16 --chart roofline.svg\n"
      "  bench_kernels ladder    # four GPU kernels, each from naive to fast");
  app.add_option("FILTER", request.filter, "Only the kernels whose names contain this");
  app.add_flag("--json", request.json, "Print one JSON object in place of the table");
  app.add_option("--chart", request.chart, "Also draw a roofline chart")->type_name("FILE.svg");
  add_device_flags(app, request.device);
  if (const auto status = parse_flags(app, argc, argv)) return *status;
  return run(request) ? 0 : kExitFailure;
}

}  // namespace
}  // namespace fillnet::bench

int main(int argc, char** argv) {
  return fillnet::run_program("bench_kernels",
                              [&] { return fillnet::bench::parse_and_run(argc, argv); });
}
