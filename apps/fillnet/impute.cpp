// fillnet impute: read a file, train on it or load a model, and write it back filled.
#include "apps/fillnet/console.hpp"
#include "apps/fillnet/training.hpp"
#include "io/report.hpp"
#include "io/safetensors.hpp"
#include "io/text.hpp"

namespace fillnet {
namespace {

void check_paths(const ImputeArguments& arguments) {
  keep_apart({arguments.output, arguments.report, checkpoint_path(arguments)},
             {arguments.data, arguments.model});
  if (arguments.report.empty()) return;
  if (arguments.report == arguments.output) fail("the output and the report need different names");
  keep_apart({arguments.report}, {arguments.output});
  check_writable(arguments.report);
}

bool needs_a_model(const Dataset& dataset, const ImputeArguments& arguments) {
  const Frame& frame = dataset.frame;
  if (frame.is_images() && dataset.rows() == 1 && arguments.draws == 0 &&
      !works_in_tiles(arguments.method, frame.data, arguments.settings)) {
    return false;  // neighbours fill it
  }
  for (size_t j = 0; j < frame.columns.size(); ++j) {
    if (dataset.holes[j] > 0 && is_modelled(frame.columns[j].role)) return true;
  }
  return false;
}

// What ranks must agree on, besides the data and the training.
std::string describe_job(const ImputeArguments& arguments, const Imputer& imputer) {
  const bool shares_a_model = arguments.team != nullptr && !arguments.model.empty();
  return fmt::format("impute {} {} {}", arguments.draws, arguments.no_round,
                     shares_a_model ? checksum(imputer.to_bytes()) : 0);
}

}  // namespace

void run_impute(ImputeArguments arguments) {
  start_run(arguments);
  const Console console(arguments.quiet);
  if (arguments.output.empty()) arguments.output = default_output(arguments.data);
  if (arguments.writes()) check_paths(arguments);

  const bool trains = arguments.model.empty();
  Imputer imputer = trains ? Imputer(arguments.method, arguments.device)
                           : Imputer::load(arguments.model, arguments.device);
  if (arguments.draws > 0 && !imputer.can_draw()) {
    fail("-m needs random draws, and the method '{}' gives only a best guess",
         imputer.card().method);
  }
  arguments.read.known = imputer.card().columns;
  const Dataset dataset = read_data(arguments, describe_job(arguments, imputer));
  if (arguments.writes()) check_output(dataset, arguments.output, arguments.draws);

  std::vector<Progress> history;
  if (trains) {
    arguments.settings.draws = arguments.draws;
    if (!needs_a_model(dataset, arguments)) imputer = Imputer("mean");  // which takes no time
    history = fit(imputer, dataset, arguments);
  }
  std::vector<ColumnOutcome> outcomes;
  if (arguments.writes()) {
    outcomes = naming_file(dataset.name, [&] { return imputer.explain(dataset); });
  }

  const Rounding rounding = arguments.no_round ? Rounding::none : Rounding::like_column;
  const Filler fill = [&](Frame piece, int) { return imputer.fill(std::move(piece), rounding); };
  const Drawer draw = [&](Frame piece, int first_row, int index) {
    return imputer.sample(std::move(piece), index, arguments.settings.seed, rounding, first_row);
  };
  if (arguments.draws == 0) {
    write_filled(dataset, fill, arguments.output, arguments.team);
  } else {
    const std::string doubt = imputer.doubt_about_draws(arguments.draws);
    if (!doubt.empty() && arguments.writes()) {
      Console(false).say(fmt::format("warning: {}, with -m\n", doubt));  // even with --quiet
    }
    write_draws(dataset, arguments.draws, draw, arguments.output, arguments.team);
  }
  if (!arguments.writes()) return;
  if (trains) remove_checkpoint(arguments);
  console.summarise(outcomes, "filled");
  console.wrote(arguments.output);

  if (arguments.report.empty()) return;
  const Frame filled = arguments.draws > 0 ? draw(dataset.frame, 0, 0) : fill(dataset.frame, 0);
  write_file(arguments.report, report_page({dataset, filled, arguments.draws > 0, imputer.card(),
                                            outcomes, history}));
  console.wrote(arguments.report);
}

}  // namespace fillnet
