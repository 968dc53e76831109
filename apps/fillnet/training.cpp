#include "apps/fillnet/training.hpp"

#include <filesystem>

#include "apps/common/progress_bar.hpp"
#include "apps/fillnet/console.hpp"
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
std::string fingerprint(const Frame& frame, const TrainArguments& arguments) {
  uint32_t sum = checksum(bytes_of(frame.data.values));
  for (const Column& column : frame.columns) sum = checksum(role_name(column.role), sum);
  return fmt::format("{:08x} {} {} {} {} {} {}", sum, FILLNET_VERSION, arguments.settings.seed,
                     arguments.settings.draws, arguments.settings.also_draws,
                     static_cast<int>(arguments.device.precision), arguments.training_flags);
}

Tensors read_checkpoint(const std::string& path, const std::string& run) {
  return naming_file(path, [&] {
    TensorFile file = decode_safetensors(kFormat, read_file(path));
    if (file.metadata["run"] != run) {
      fail("it is from a run with other data or flags. Leave out --resume to start afresh");
    }
    return std::move(file.tensors);
  });
}

}  // namespace

std::string checkpoint_path(const TrainArguments& arguments) {
  const std::string& output = arguments.output;
  return is_stream(output) ? ""
                           : output.substr(0, output.find_last_not_of('/') + 1) + ".checkpoint";
}

std::vector<Progress> fit(Imputer& imputer, const Frame& frame, const TrainArguments& arguments) {
  const Console console(arguments.quiet);
  const std::string checkpoint = checkpoint_path(arguments);
  Monitor monitor{.checkpoint_seconds = arguments.checkpoint_seconds};
  if (!checkpoint.empty()) {
    monitor.on_checkpoint = [&](const Tensors& state) {
      write_file(checkpoint,
                 encode_safetensors(kFormat, {{"run", fingerprint(frame, arguments)}}, state));
    };
  }
  if (arguments.resume && std::filesystem::exists(checkpoint)) {
    monitor.resume = read_checkpoint(checkpoint, fingerprint(frame, arguments));
    console.say(fmt::format("resuming from {}\n", printable(checkpoint)));
  } else if (arguments.resume) {
    console.say("there is no checkpoint, so training starts afresh\n");
  }

  std::vector<Progress> history;
  ProgressBar bar(arguments.quiet);
  monitor.on_progress = [&](const Progress& progress) {
    history.push_back(progress);
    bar.show(progress);
  };
  imputer.fit(frame, arguments.settings, monitor);
  bar.finish();
  return history;
}

void remove_checkpoint(const TrainArguments& arguments) {
  std::error_code absent;
  std::filesystem::remove(checkpoint_path(arguments), absent);
}

}  // namespace fillnet
