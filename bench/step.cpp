// Times whole training steps of a denoising autoencoder: gather, mask, forward, loss, backward and
// Adam. step.py runs this beside the same step in PyTorch.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "apps/common/flags.hpp"
#include "engine/step_graph.hpp"
#include "kernels/fill.hpp"
#include "models/denoiser.hpp"
#include "models/rows.hpp"

namespace fillnet {
namespace {

struct Case {
  std::vector<int> widths;
  int batch;
};

const std::vector<Case> kCases{{{784, 2000, 2000, 2000, 2000, 2000, 784}, 64},
                               {{784, 2000, 2000, 2000, 2000, 2000, 784}, 256},
                               {{784, 784, 784, 784}, 50},
                               {{32, 256, 256, 256, 32}, 256},
                               {{211, 333, 97, 333, 211}, 100}};

// The median, over rounds of about a tenth of a second, of a step's time in milliseconds.
double time_step(Stream& stream, const Case& shape) {
  constexpr int kRows = 4096;
  constexpr int kRounds = 9;
  const Random random{1};
  const int columns = shape.widths.front();
  const Data blank{{std::vector<int>(columns)}};
  const Encoding encoding(blank.schema, Scaling(blank));
  const Buffer<float> rows(stream, {1, kRows, columns});
  stream.run(FillRandom{Distribution::uniform(0, 1), random, rows});

  Denoiser denoiser(stream, encoding, "dae", shape.widths, shape.batch, random);
  Batches batches(stream, {first_rows(kRows)}, shape.batch, kRows, random);
  Adam adam(denoiser.network().parameters(), {.learning_rate = 3e-4f}, batches.steps());
  const Buffer<float> losses(stream, {1, 1, shape.batch});
  StepGraph step(stream, 1, [&] {
    denoiser.step({batches, losses.data, {&adam, 1}}, rows, {.least_hole_chance = 0.2f});
    batches.advance();
  });
  batches.seek(0);
  step.run(3);

  const auto seconds_each = [&](int steps) {
    return stream.backend().seconds_of([&] { step.run(steps); }) / steps;
  };
  const int steps = std::max(static_cast<int>(0.1 / seconds_each(5)), 2);
  std::vector<double> times(kRounds);
  std::ranges::generate(times, [&] { return seconds_each(steps); });
  std::ranges::sort(times);
  for (const float loss : download<float>(stream, losses)) {
    if (!std::isfinite(loss)) throw std::runtime_error("the loss is not finite");
  }
  return 1e3 * times[kRounds / 2];
}

void report(const std::vector<Case>& cases, const DeviceOptions& device, bool json) {
  Stream stream(device);
  const std::string where = stream.backend().description();
  if (!json) fmt::print("{}\n{:<40}{:>6}{:>12}\n", where, "widths", "batch", "ms per step");
  std::vector<std::string> objects;
  for (const Case& shape : cases) {
    const double time = time_step(stream, shape);
    const std::string widths = fmt::format("{}", fmt::join(shape.widths, ","));
    objects.push_back(
        fmt::format(R"({{"widths":[{}],"batch":{},"ms":{}}})", widths, shape.batch, time));
    if (!json) fmt::print("{:<40}{:>6}{:>12.3f}\n", widths, shape.batch, time);
  }
  if (json) fmt::print("{{\"device\":\"{}\",\"steps\":[{}]}}\n", where, fmt::join(objects, ","));
}

}  // namespace
}  // namespace fillnet

int main(int argc, char** argv) {
  using namespace fillnet;
  return run_program("bench_step", [&] {
    DeviceOptions device;
    Case custom{.batch = 64};
    bool json = false;
    CLI::App app("Times training steps of a denoising autoencoder.", "bench_step");
    app.footer("Example: bench_step --widths 784,512,784 --batch 128");
    app.add_flag("--json", json, "Print one JSON object");
    app.add_option("--widths", custom.widths, "A network to time in place of the usual ones")
        ->delimiter(',')
        ->check(between(1, 100'000))
        ->type_name("N,N");
    app.add_option("--batch", custom.batch, "Its rows in a step")
        ->check(between(1, 1 << 20))
        ->needs("--widths")
        ->type_name("N");
    add_device_flags(app, device);
    if (const auto status = parse_flags(app, argc, argv)) return *status;
    if (custom.widths.size() == 1 ||
        (!custom.widths.empty() && custom.widths.front() != custom.widths.back())) {
      throw std::runtime_error("an autoencoder's widths end as they begin, such as 784,512,784");
    }
    report(custom.widths.empty() ? kCases : std::vector{custom}, device, json);
    return 0;
  });
}
