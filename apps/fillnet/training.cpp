#include "apps/fillnet/training.hpp"

#include <filesystem>

#include "apps/common/progress_bar.hpp"
#include "apps/common/ranks.hpp"
#include "apps/fillnet/console.hpp"
#include "engine/stream.hpp"
#include "io/input.hpp"
#include "io/safetensors.hpp"
#include "io/text.hpp"

namespace fillnet {
namespace {

constexpr const char* kFormat = "fillnet checkpoint";

template <class T>
std::string_view bytes_of(const std::vector<T>& values) {
  return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)};
}

// Of everything that decides what training does.
std::string fingerprint(const Dataset& dataset, const TrainArguments& arguments) {
  const Frame& frame = dataset.frame;
  uint32_t sum = checksum(bytes_of(frame.data.values));
  if (dataset.shares > 1) {
    sum = checksum(bytes_of(dataset.holes), checksum(bytes_of(dataset.piece_starts), sum));
  }
  for (const Column& column : frame.columns) sum = checksum(role_name(column.role), sum);
  return fmt::format("{:08x} {} {} {} {} {} {}", sum, FILLNET_VERSION, arguments.settings.seed,
                     arguments.settings.draws, arguments.settings.also_draws,
                     static_cast<int>(arguments.device.precision), arguments.training_flags);
}

// Empty if there is none. Only rank 0 has the file.
Tensors read_checkpoint(const std::string& path, const std::string& run, Team* team) {
  return naming_file(path, [&] {
    std::string bytes = rank_in(team) == 0 && std::filesystem::exists(path) ? read_file(path) : "-";
    if (team != nullptr) bytes = team->broadcast(std::move(bytes));
    if (bytes == "-") return Tensors{};
    TensorFile file = decode_safetensors(kFormat, bytes);
    if (file.metadata["run"] != run) {
      fail("it is from a run with other data or flags. Leave out --resume to start afresh");
    }
    return std::move(file.tensors);
  });
}

}  // namespace

void start_run(TrainArguments& arguments) {
  arguments.team = join_ranks(arguments.device);
  arguments.read.threads = thread_count(arguments.device);
  if (!arguments.writes()) arguments.quiet = true;
  if (size_of(arguments.team) > 1 && is_stream(arguments.data)) {
    fail("every rank reads the data, so it must be a file and not a pipe");
  }
}

Dataset read_data(const TrainArguments& arguments, const std::string& more) {
  Dataset dataset = read_dataset(arguments.data, arguments.read);
  Console(arguments.quiet).say(introduce(dataset));
  if (arguments.team != nullptr) {
    check_same_job(arguments.team, fmt::format("{} {} {} {}", fingerprint(dataset, arguments),
                                               arguments.resume, arguments.output, more));
  }
  return dataset;
}

std::string checkpoint_path(const TrainArguments& arguments) {
  const std::string& output = arguments.output;
  return is_stream(output) ? ""
                           : output.substr(0, output.find_last_not_of('/') + 1) + ".checkpoint";
}

std::vector<Progress> fit(Imputer& imputer, const Dataset& dataset,
                          const TrainArguments& arguments) {
  const Console console(arguments.quiet);
  const std::string checkpoint = checkpoint_path(arguments);
  Monitor monitor{.checkpoint_seconds = arguments.checkpoint_seconds, .team = arguments.team};
  if (!checkpoint.empty() && arguments.writes()) {
    monitor.on_checkpoint = [&](const Tensors& state) {
      write_file(checkpoint,
                 encode_safetensors(kFormat, {{"run", fingerprint(dataset, arguments)}}, state));
    };
  }
  if (arguments.resume) {
    monitor.resume = read_checkpoint(checkpoint, fingerprint(dataset, arguments), arguments.team);
    console.say(monitor.resume.empty() ? "there is no checkpoint, so training starts afresh\n"
                                       : fmt::format("resuming from {}\n", printable(checkpoint)));
  }
  if (dataset.shares > 1) {
    console.say(
        fmt::format("memory holds a random 1 in {} of the rows at a time (--rows-in-memory)\n",
                    with_commas(dataset.shares)));
  }

  std::vector<Progress> history;
  ProgressBar bar(arguments.quiet);
  monitor.on_progress = [&](const Progress& progress) {
    history.push_back(progress);
    if (const int ranks = size_of(arguments.team); ranks > 1) {
      history.back().device = fmt::format("{} x {}", ranks, progress.device);
    }
    bar.show(history.back());
  };
  imputer.fit(dataset, arguments.settings, monitor);
  bar.finish();
  return history;
}

void remove_checkpoint(const TrainArguments& arguments) {
  std::error_code absent;
  std::filesystem::remove(checkpoint_path(arguments), absent);
}

}  // namespace fillnet
