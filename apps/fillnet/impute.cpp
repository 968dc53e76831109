// fillnet impute: read a file, train on it or load a model, and write it back filled.
#include "apps/fillnet/console.hpp"
#include "apps/fillnet/training.hpp"
#include "io/report.hpp"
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

bool needs_a_model(const Frame& frame, int draws) {
  if (frame.is_images() && frame.rows() == 1 && draws == 0) return false;  // neighbours fill it
  const std::vector<size_t> holes = count_holes(frame);
  for (size_t j = 0; j < holes.size(); ++j) {
    if (holes[j] > 0 && is_modelled(frame.columns[j].role)) return true;
  }
  return false;
}

}  // namespace

void run_impute(ImputeArguments arguments) {
  const Console console(arguments.quiet);
  if (arguments.output.empty()) arguments.output = default_output(arguments.data);
  check_paths(arguments);

  const bool trains = arguments.model.empty();
  Imputer imputer = trains ? Imputer(arguments.method, arguments.device)
                           : Imputer::load(arguments.model, arguments.device);
  if (arguments.draws > 0 && !imputer.can_draw()) {
    fail("-m needs random draws, and the method '{}' gives only a best guess",
         imputer.card().method);
  }
  arguments.read.known = imputer.card().columns;
  const Dataset dataset = read_dataset(arguments.data, arguments.read);
  const Frame& frame = dataset.frame;
  check_output(dataset, arguments.output, arguments.draws);
  console.say(introduce(dataset));

  std::vector<Progress> history;
  if (trains) {
    arguments.settings.draws = arguments.draws;
    if (!needs_a_model(frame, arguments.draws)) imputer = Imputer("mean");  // which takes no time
    history = fit(imputer, frame, arguments);
  }
  const auto outcomes = naming_file(dataset.name, [&] { return imputer.explain(frame); });

  const Rounding rounding = arguments.no_round ? Rounding::none : Rounding::like_column;
  Frame filled;
  if (arguments.draws == 0) {
    filled = imputer.fill(frame, rounding);
    write_filled(dataset, filled, arguments.output);
  } else {
    if (const std::string doubt = imputer.doubt_about_draws(arguments.draws); !doubt.empty()) {
      Console(false).say(fmt::format("warning: {}, with -m\n", doubt));  // even with --quiet
    }
    const auto draw = [&](int k) {
      return imputer.sample(frame, k, arguments.settings.seed, rounding);
    };
    write_draws(dataset, arguments.draws, draw, arguments.output);
    if (!arguments.report.empty()) filled = draw(0);
  }
  if (trains) remove_checkpoint(arguments);
  console.summarise(outcomes, "filled");
  console.wrote(arguments.output);

  if (arguments.report.empty()) return;
  write_file(arguments.report, report_page({dataset, filled, arguments.draws > 0, imputer.card(),
                                            outcomes, history}));
  console.wrote(arguments.report);
}

}  // namespace fillnet
