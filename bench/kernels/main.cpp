// bench_kernels: checks, and then times, every kernel on the device at hand.
#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <nlohmann/json.hpp>

#include "bench/kernels/measure.hpp"

namespace fillnet::bench {
namespace {

struct Request {
  std::string filter;
  bool json = false;
  DeviceOptions device;
};

constexpr const char* kRow = "{:<32} {:>16} {:>10} {:>7} {:>8} {:>9}  {}\n";

std::string text_of(testing::Size size) {
  const std::string matrix = fmt::format("{}x{}", size.rows, size.cols);
  return size.depth > 0 ? fmt::format("{}x{}", matrix, size.depth) : matrix;
}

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

std::vector<testing::Case> chosen_cases(const std::string& filter) {
  std::vector<testing::Case> cases = testing::all_cases();
  std::erase_if(cases, [&](const testing::Case& entry) {
    return entry.name != filter && (!entry.timed || entry.name.find(filter) == std::string::npos);
  });
  if (cases.empty()) throw std::runtime_error("no kernel's name contains '" + filter + "'");
  return cases;
}

// Returns whether every kernel gave the right result.
bool run(const Request& request) {
  const std::vector<testing::Case> cases = chosen_cases(request.filter);
  Stream stream(request.device);
  Bench bench(stream);
  const std::string device = stream.backend().description();
  if (!request.json) {
    fmt::print("{}\n", device);
    fmt::print(fmt::runtime(kRow), "kernel", "size", "median us", "spread", "GB/s", "GFLOP/s",
               "ceiling");
  }

  bool all_right = true;
  nlohmann::json results = nlohmann::json::array();
  for (const testing::Case& entry : cases) {
    for (const testing::Size& size : bench.sizes_for(entry.kind)) {
      try {
        const Result result = bench.measure(entry, size);
        results.push_back(json_of(result));
        if (!request.json) print_row(result);
      } catch (const std::exception& error) {
        fmt::print(stderr, "{} failed at {}: {}\n", entry.name, text_of(size), error.what());
        all_right = false;
      }
    }
  }
  if (request.json) {
    fmt::print("{}\n", nlohmann::json{{"device", device}, {"results", results}}.dump(2));
  }
  return all_right;
}

template <class T>
void add_choice(CLI::App& app, const char* flag, const char* help, T& value,
                const std::map<std::string, T>& choices) {
  const auto choose = [&value, choices](const std::string& name) { value = choices.at(name); };
  app.add_option_function<std::string>(flag, choose, help)->check(CLI::IsMember(choices));
}

int parse_and_run(int argc, char** argv) {
  Request request;
  CLI::App app(
      "Checks each kernel against an fp64 reference, then times it in the cache and beyond.",
      "bench_kernels");
  app.footer(
      "The spread is the interquartile range. The ceiling is a copy of as many bytes or a large\n"
      "matrix product, whichever binds, measured in the same run.\n\n"
      "Example:\n  bench_kernels matmul --device cuda --precision bf16");
  app.set_version_flag("--version", "bench_kernels " FILLNET_VERSION);
  app.add_option("FILTER", request.filter, "Only the kernels whose names contain this");
  app.add_flag("--json", request.json, "Print one JSON object in place of the table");
  add_choice<Device>(app, "--device", "Where to run", request.device.device,
                     {{"auto", Device::automatic}, {"cpu", Device::cpu}, {"cuda", Device::cuda}});
  add_choice<Precision>(app, "--precision", "Of the products' operands", request.device.precision,
                        {{"auto", Precision::automatic},
                         {"fp32", Precision::fp32},
                         {"tf32", Precision::tf32},
                         {"bf16", Precision::bf16}});
  app.add_option("--threads", request.device.threads, "On the CPU; every core by default")
      ->check(CLI::Range(1, 1024));
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : 2;
  }
  return run(request) ? 0 : 1;
}

}  // namespace
}  // namespace fillnet::bench

int main(int argc, char** argv) try {
  return fillnet::bench::parse_and_run(argc, argv);
} catch (const std::exception& error) {
  std::fprintf(stderr, "bench_kernels: %s\n", error.what());
  return 1;
}
