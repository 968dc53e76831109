// Times the training step of each method, by watching a real Model::fit on made-up data. step.py
// runs this beside the same steps in PyTorch.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <chrono>
#include <nlohmann/json.hpp>
#include <random>

#include "apps/common/flags.hpp"
#include "engine/stream.hpp"
#include "models/gan/gan_model.hpp"

namespace fillnet {
namespace {

constexpr double kNever = 1e30;

struct Case {
  std::string name;
  std::string method;
  Schema schema;
  Settings settings;
  int rows = 4096;  // which a method may size its networks by
  gan::GanModel::RecipeMaker gan_recipe;
};

Case dae(const std::vector<int>& widths, int batch) {
  return {fmt::format("dae/{}", fmt::join(widths, "-")),
          "dae",
          {std::vector<int>(widths.front())},
          {.batch = batch, .hidden = {widths.begin() + 1, widths.end() - 1}}};
}

// Methods other than the DAE choose their own networks.
std::vector<Case> usual_cases() {
  const Schema table{{0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 3, 7}};
  const Schema digits{std::vector<int>(784), ImageShape{28, 28, 1}};
  const Schema photos{std::vector<int>(3072), ImageShape{32, 32, 3}};
  return {dae({784, 2000, 2000, 2000, 2000, 2000, 784}, 64),
          dae({784, 2000, 2000, 2000, 2000, 2000, 784}, 256),
          dae({784, 784, 784, 784}, 50),
          dae({32, 256, 256, 256, 32}, 256),
          dae({211, 333, 97, 333, 211}, 100),
          {"imputelm/digits", "imputelm", digits, {.batch = 64}},
          {"vae/table", "vae", table, {.batch = 128}},
          {"vae/digits", "vae", digits, {.batch = 64}},
          {"mixture/table", "mixture", table, {.batch = 384}, 20'000},
          {"mixture/mlp", "mixture", digits, {.batch = 256, .network = Architecture::mlp}},
          {"mixture/unet", "mixture", photos, {.batch = 64, .network = Architecture::conv}, 1024},
          {"gamin/paper", "gamin", digits, {}, 4096, gan::paper_recipe},
          {"gamin/digits", "gamin", digits, {}, 4096, gan::choose_recipe},
          {"gain/digits", "gain", digits, {}, 4096, gan::choose_recipe},
          {"misgan/digits", "misgan", digits, {}, 4096, gan::choose_recipe}};
}

// Every other row has lost a fifth of its cells.
Data made_up_data(const Case& entry) {
  std::mt19937 generator(1);
  std::uniform_real_distribution<double> uniform;
  Data data{entry.schema};
  for (int row = 0; row < entry.rows; ++row) {
    for (const int levels : entry.schema.levels) {
      const double value = uniform(generator);
      const bool hole = row % 2 == 1 && uniform(generator) < 0.2;
      data.values.push_back(hole ? kHole : (levels > 0 ? std::floor(value * levels) : value));
    }
  }
  return data;
}

struct StageTimes {
  std::string stage;
  std::vector<double> seconds;  // of a step, between each report of progress and the next

  double median() const {
    std::vector<double> sorted = seconds;
    std::ranges::sort(sorted);
    return sorted.at(sorted.size() / 2);
  }
};

struct Run {
  std::string device;
  std::vector<StageTimes> stages;
  std::map<std::string, std::vector<int64_t>> shapes;  // of the networks, for a twin to copy
  std::optional<gan::Recipe> recipe;
};

void fit(const Case& entry, const Data& data, const Settings& settings, const DeviceOptions& device,
         const Monitor& monitor, Run& run) {
  const std::unique_ptr<Model> model = make_model(entry.method, entry.schema, device);
  if (entry.gan_recipe) {
    const auto noted = [&](const auto&... all) {
      return run.recipe.emplace(entry.gan_recipe(all...));
    };
    dynamic_cast<gan::GanModel&>(*model).fit(data, settings, monitor, noted);
  } else {
    model->fit(data, settings, monitor);
  }
}

struct Length {
  int steps;
  double seconds = kNever;  // of one stage, after which the run is cut off
  bool wants_shapes = false;
};

// The times include all that the trainer does between steps, such as shuffling and reading the
// loss.
Run watch(const Case& entry, const Data& data, const DeviceOptions& device, Length length) {
  using Clock = std::chrono::steady_clock;
  struct Finished : std::exception {};
  Run run;
  Clock::time_point last_time;
  int64_t last_step = 0;

  Monitor monitor{.checkpoint_seconds = kNever};
  monitor.on_progress = [&](const Progress& progress) {
    const std::chrono::duration<double> since = Clock::now() - last_time;
    if (run.stages.empty() || run.stages.back().stage != progress.stage) {
      run.stages.push_back({progress.stage});
    } else if (monitor.checkpoint_seconds == kNever) {
      run.stages.back().seconds.push_back(since.count() /
                                          static_cast<double>(progress.step - last_step));
    }
    run.device = progress.device;
    if (last_step > 0) length.seconds -= since.count();
    const bool out_of_time = length.seconds < 0 && run.stages.back().seconds.size() >= 5;
    if (out_of_time || progress.done > 1 - 1e-9) throw Finished();
    monitor.checkpoint_seconds =
        length.wants_shapes && progress.step == length.steps - 1 ? 0 : kNever;
    last_step = progress.step;
    last_time = Clock::now();
  };
  monitor.on_checkpoint = [&](const Tensors& tensors) {
    for (const auto& [name, tensor] : tensors) {
      if (name.ends_with(".weights")) run.shapes[name] = tensor.shape;
    }
  };

  Settings settings = entry.settings;
  settings.steps = length.steps;
  try {
    fit(entry, data, settings, device, monitor, run);
  } catch (const Finished&) {
    return run;
  }
  throw std::logic_error("the training never reported its end");
}

// A few steps show how many the slowest stage can take in the time.
Run measure(const Case& entry, const DeviceOptions& device, double seconds) {
  constexpr int kFewSteps = 5;
  const Data data = made_up_data(entry);
  const Run trial = watch(entry, data, device, {.steps = kFewSteps, .wants_shapes = true});
  double slowest = 0;
  for (const StageTimes& times : trial.stages) slowest = std::max(slowest, times.median());

  const auto steps = static_cast<int>(std::clamp(seconds / slowest, 10., 1e6));
  // What a trainer does 200 times in a stage would weigh too much in a short one. So where there is
  // only one stage, it gets a usual length and is cut off.
  constexpr int kUsualSteps = 4000;
  const Length length =
      trial.stages.size() > 1 ? Length{steps} : Length{std::max(steps, kUsualSteps), seconds};
  Run run = watch(entry, data, device, length);
  run.shapes = trial.shapes;
  return run;
}

int batch_of(const Case& entry, const Run& run, const std::string& stage) {
  if (!run.recipe) return entry.settings.batch;
  return (stage == "generator" ? run.recipe->gamin.warm_up : run.recipe->main).batch;
}

std::vector<int> sizes_of(const std::optional<ImageShape>& image) {
  return image ? std::vector{image->height, image->width, image->channels} : std::vector<int>{};
}

nlohmann::json json_of(const std::optional<gan::Recipe>& recipe) {
  if (!recipe) return nlohmann::json::object();
  return {{"is_wasserstein", recipe->contest == Contest::wasserstein},
          {"penalty", recipe->penalty},
          {"critic_rounds", recipe->critic_rounds},
          {"candidates", recipe->gamin.candidates},
          {"generator_learns", recipe->gamin.generator_rate > 0}};
}

void report(const std::vector<Case>& cases, const DeviceOptions& device, double seconds,
            bool json) {
  nlohmann::json all;
  for (const Case& entry : cases) {
    const Run run = measure(entry, device, seconds);
    if (!json && all.empty())
      fmt::print("{}\n{:<44}{:>6}{:>14}\n", run.device, "step", "batch", "ms per step");
    all["device"] = run.device;
    for (const StageTimes& times : run.stages) {
      const std::string name = entry.name + (run.stages.size() > 1 ? "/" + times.stage : "");
      const double ms = 1e3 * times.median();
      const int batch = batch_of(entry, run, times.stage);
      if (!json) fmt::print("{:<44}{:>6}{:>14.4f}\n", name, batch, ms);
      all["steps"].push_back({{"name", name},
                              {"method", entry.method},
                              {"stage", times.stage},
                              {"batch", batch},
                              {"ms", ms},
                              {"levels", entry.schema.levels},
                              {"image", sizes_of(entry.schema.image)},
                              {"shapes", run.shapes},
                              {"recipe", json_of(run.recipe)}});
    }
  }
  if (json) fmt::print("{}\n", all.dump());
}

}  // namespace
}  // namespace fillnet

int main(int argc, char** argv) {
  using namespace fillnet;
  return run_program("bench_step", [&] {
    DeviceOptions device;
    std::vector<std::string> filters;
    std::vector<int> widths;
    int batch = 64;
    double seconds = 1;
    bool json = false;
    CLI::App app("Times the training step of each method.", "bench_step");
    app.footer(
        "Examples: bench_step mixture\n          bench_step --widths 784,512,784 --batch 128");
    app.add_option("FILTER", filters, "Only the steps whose names contain one of these");
    app.add_flag("--json", json, "Print one JSON object");
    app.add_option("--widths", widths,
                   "A denoising autoencoder to time in place of the usual steps")
        ->delimiter(',')
        ->check(between(1, kMostWidth))
        ->excludes("FILTER")
        ->type_name("N,N");
    app.add_option("--batch", batch, "Its rows in a step")
        ->check(between(1, 1 << 20))
        ->needs("--widths")
        ->type_name("N");
    app.add_option("--seconds", seconds, "How long to time each step for (1)")
        ->check(CLI::Range(0., 60.));
    add_device_flags(app, device);
    if (const auto status = parse_flags(app, argc, argv)) return *status;

    if (!widths.empty() && (widths.size() < 3 || widths.front() != widths.back())) {
      throw std::runtime_error("an autoencoder's widths end as they begin, such as 784,512,784");
    }
    std::vector<Case> cases = widths.empty() ? usual_cases() : std::vector{dae(widths, batch)};
    std::erase_if(cases, [&](const Case& entry) {
      const auto matches = [&](const auto& part) {
        return entry.name.find(part) != std::string::npos;
      };
      return !filters.empty() && std::ranges::none_of(filters, matches);
    });
    if (cases.empty()) throw std::runtime_error("no step has such a name");

    // Left to themselves, methods would keep such short runs on the CPU.
    if (Stream(device).backend().gpu() != nullptr) device.device = Device::cuda;
    report(cases, device, seconds, json);
    return 0;
  });
}
