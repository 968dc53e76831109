// Flags that several executables share.
#pragma once

#include <CLI/CLI.hpp>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "apps/common/manual.hpp"
#include "apps/common/program.hpp"
#include "kernels/options.hpp"
#include "missingness/mechanism.hpp"
#include "models/words.hpp"

namespace fillnet {

// A flag that takes one of some words, each of which stands for a value.
template <class T>
CLI::Option* add_choice(CLI::App& app, const std::string& flag, T& value,
                        const std::vector<std::pair<std::string, T>>& choices,
                        const std::string& help) {
  std::vector<std::string> words;
  words.reserve(choices.size());
  for (const auto& choice : choices) words.push_back(choice.first);
  const auto set = [&value, values = std::map<std::string, T>(choices.begin(), choices.end())](
                       const std::string& word) { value = values.at(word); };
  return app.add_option_function<std::string>(flag, set, help)
      ->check(CLI::IsMember(words, CLI::ignore_case).description(""))
      ->transform([](const std::string& word) { return CLI::detail::to_lower(word); })
      ->type_name(CLI::detail::join(words, "|"));
}

inline CLI::Validator between(int low, int high) { return CLI::Range(low, high).description(""); }

inline CLI::Option* add_share(CLI::App& app, const std::string& flag, double& share,
                              const std::string& help) {
  const auto check = [](const std::string& text) -> std::string {
    double value = 0;
    const bool is_share = CLI::detail::lexical_cast(text, value) && value > 0 && value <= 1;
    return is_share ? "" : "a share is above 0 and at most 1, such as 0.2";
  };
  return app.add_option(flag, share, help)->check(check)->type_name("SHARE");
}

inline void add_method_flag(CLI::App& app, std::string& method, const std::string& help) {
  std::vector<std::pair<std::string, std::string>> methods;
  for (const std::string& name : method_names()) methods.emplace_back(name, name);
  add_choice(app, "--method", method, methods, help);
}

inline void add_masks_flag(CLI::App& app, Masks& masks) {
  add_choice(app, "--masks", masks, kMasksWords,
             "How mixture hides cells in training (default: copy)");
}

inline void add_network_flag(CLI::App& app, Architecture& network) {
  add_choice(app, "--network", network, kNetworkWords,
             "For images: fully-connected or convolutional networks");
}

// How large the networks are, and how long they train.
inline void add_size_flags(CLI::App& app, Settings& settings) {
  add_choice(app, "--effort", settings.effort, kEffortWords,
             "Trades time for accuracy (default: normal)");
  const auto add_count = [&](const char* flag, int& count, const char* help) {
    return app.add_option(flag, count, help)->check(between(1, kMostSteps))->type_name("N");
  };
  add_count("--epochs", settings.epochs, "Train for exactly this many passes, with no validation");
  add_count("--steps", settings.steps, "Or for exactly this many steps")->excludes("--epochs");
  add_count("--batch", settings.batch, "Rows in a step");
  app.add_option("--hidden", settings.hidden, "The widths of the hidden layers")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->check(between(1, kMostWidth))
      ->type_name("N,N");
  app.add_option("--lr", settings.learning_rate, "The learning rate")
      ->check([](const std::string& text) -> std::string {
        float rate = 0;
        return CLI::detail::lexical_cast(text, rate) && rate > 0 && std::isfinite(rate)
                   ? ""
                   : "a rate is above 0, such as 1e-3";
      })
      ->type_name("X");
}

inline void add_mechanism_flag(CLI::App& app, Mechanism& mechanism) {
  add_choice(app, "--mechanism", mechanism, kMechanisms, "How cells go missing")->required();
}

inline void add_device_flags(CLI::App& app, DeviceOptions& options) {
  add_choice(app, "--device", options.device, kDeviceWords,
             "Where to run; auto takes a GPU unless the job is tiny");
  add_choice(app, "--precision", options.precision, kPrecisionWords,
             "The operands of matrix products");
  app.add_option("--threads", options.threads, "CPU threads (default: every core)")
      ->check(between(1, kMostThreads))
      ->type_name("N");
}

inline CommandHelp help_of(const CLI::App& app) {
  CommandHelp help{app.get_name(), app.get_description(), app.get_footer()};
  for (const CLI::Option* option : app.get_options()) {
    if (option->get_group().empty()) continue;  // hidden
    const bool takes_value = option->get_items_expected_max() > 0;
    help.flags.push_back({CLI::detail::split(option->get_name(true, true), ','),
                          takes_value ? option->get_type_name() : "", option->get_description(),
                          option->get_group(), option->get_required()});
  }
  for (const CLI::App* command : app.get_subcommands({}))
    help.commands.push_back(help_of(*command));
  return help;
}

inline void add_generate_flag(CLI::App& app) {
  const auto generate = [&app](const std::string& kind) {
    const auto write = kind == "man"    ? manual_page
                       : kind == "bash" ? bash_completion
                       : kind == "zsh"  ? zsh_completion
                                        : fish_completion;
    std::cout << write(help_of(app));
    throw CLI::Success();
  };
  app.add_option_function<std::string>("--generate", generate,
                                       "Print the manual page, or a shell's completions")
      ->check(CLI::IsMember({"man", "bash", "zsh", "fish"}).description(""))
      ->type_name("man|bash|zsh|fish")
      ->trigger_on_parse();
}

// Adds --version and --generate, and parses. Returns an exit status if there is nothing more to do.
inline std::optional<int> parse_flags(CLI::App& app, int argc, char** argv) {
  app.set_version_flag("--version", app.get_name() + " " FILLNET_VERSION);
  add_generate_flag(app);
  try {
    app.parse(argc, argv);
    return std::nullopt;
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : kExitUsage;
  }
}

}  // namespace fillnet
