#include "api/options.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "io/text.hpp"
#include "models/words.hpp"

namespace fillnet {
namespace {

template <class T>
T choose(const char* option, const std::string& given, const Words<T>& words) {
  std::vector<std::string> choices;
  for (const auto& [word, value] : words) {
    if (word == given) return value;
    choices.push_back(word);
  }
  fail("{} is {}, and must be one of {}", option, in_quotes(given), fmt::join(choices, ", "));
}

int within(const char* option, int value, int low, int high) {
  if (value < low || value > high) {
    fail("{} is {}, and must be from {} to {}", option, value, low, with_commas(high));
  }
  return value;
}

}  // namespace

Settings settings_of(const ImputeOptions& options) {
  const auto rate = static_cast<float>(options.learning_rate);
  if (rate < 0 || !std::isfinite(rate)) fail("learning_rate must be above 0, such as 1e-3");
  if (options.epochs > 0 && options.steps > 0) fail("give epochs or steps, and not both");
  for (const int width : options.hidden) within("a hidden width", width, 1, kMostWidth);
  return {.effort = choose("effort", options.effort, kEffortWords),
          .epochs = within("epochs", options.epochs, 0, kMostSteps),
          .steps = within("steps", options.steps, 0, kMostSteps),
          .batch = within("batch", options.batch, 0, kMostSteps),
          .hidden = options.hidden,
          .learning_rate = rate,
          .masks = choose("masks", options.masks, kMasksWords),
          .network = options.network.empty() ? Architecture::automatic
                                             : choose("network", options.network, kNetworkWords),
          .seed = options.seed,
          .draws = within("draws", options.draws, 0, kMostDraws),
          .also_draws = options.also_draws};
}

DeviceOptions device_of(const ImputeOptions& options) {
  return {choose("device", options.device, kDeviceWords),
          choose("precision", options.precision, kPrecisionWords),
          within("threads", options.threads, 0, kMostThreads)};
}

}  // namespace fillnet
