// What the programs that run a paper's experiment share.
#pragma once

#include "apps/common/figures.hpp"
#include "apps/common/flags.hpp"
#include "apps/common/progress_bar.hpp"

namespace fillnet {

// Adds --json and --quiet, parses, runs the experiment under a progress bar, and prints its
// figures. Returns the exit status.
template <class Experiment>
int parse_and_run(CLI::App& app, int argc, char** argv, const Experiment& experiment) {
  bool json = false;
  bool quiet = false;
  app.add_flag("--json", json, "Print the figures as one object");
  app.add_flag("-q,--quiet", quiet, "Show no progress");
  if (const std::optional<int> status = parse_flags(app, argc, argv)) return *status;

  ProgressBar bar(quiet);
  const Figures figures = run_experiment(
      experiment, Monitor{.on_progress = [&](const Progress& now) { bar.show(now); }});
  bar.finish();
  print_figures(figures, json);
  return 0;
}

}  // namespace fillnet
