// The fillnet command line. Every flag is here, since CLI11 is slow to compile.
#include "apps/common/flags.hpp"
#include "apps/fillnet/commands.hpp"

namespace fillnet {
namespace {

constexpr const char* kTraining = "Training";
constexpr const char* kDataHelp =
    "A table (CSV and the like, .gz too, - for stdin), .npy, IDX, a CIFAR-10 batch, or PNGs";

void add_table_flags(CLI::App& app, ReadOptions& read) {
  app.option_defaults()->group("Tables (COL is a name, or a position from 1)");
  const auto add_list = [&](const char* flag, std::vector<std::string>& list, const char* form,
                            const char* help) {
    app.add_option_function<std::string>(
           flag, [&list](const auto& text) { list.push_back(text); }, help)
        ->trigger_on_parse()
        ->type_name(form);
  };
  add_list("--na", read.na, "[COL=]TEXT", "One more marker of a hole");
  add_list("--keep", read.keep, "[COL=]TEXT", "A \"not applicable\" marker, which is never filled");
  add_list("--ignore", read.ignore, "COL", "Neither use nor fill this column");
  add_list("--category", read.category, "COL", "Read this column as categories");
  add_list("--number", read.number, "COL", "Read this column as numbers");
  add_list("--ordered", read.ordered, "COL=A,B,C", "Read this column as categories in this order");
  add_list("--bounds", read.bounds, "COL=LO:HI", "Keep fills in this range, not the observed one");
  app.add_flag_callback(
      "--header", [&] { read.header = true; }, "The first row holds the names");
  app.add_flag_callback(
         "--no-header", [&] { read.header = false; }, "The first row holds data")
      ->excludes("--header");
  add_choice(app, "--decimal", read.point, {{".", '.'}, {",", ','}}, "The decimal separator");
}

void add_training_flags(CLI::App& app, TrainArguments& arguments) {
  Settings& settings = arguments.settings;
  app.option_defaults()->group(kTraining);
  add_method_flag(app, arguments.method, "The first is the default");
  add_masks_flag(app, settings.masks);
  add_network_flag(app, settings.network);
  add_size_flags(app, settings);
}

void add_run_flags(CLI::App& app, TrainArguments& arguments) {
  add_training_flags(app, arguments);
  app.option_defaults()->group("Running");
  app.add_option("--seed", arguments.settings.seed, "The same seed gives the same output")
      ->type_name("N");
  add_device_flags(app, arguments.device);
  app.add_option("--rows-in-memory", arguments.read.most_rows,
                 "Of a larger file, train on so many at a time (default: up to 1,000,000)")
      ->check(between(100, 2'000'000'000))
      ->type_name("N");
  app.add_flag("--resume", arguments.resume, "Go on from OUTPUT.checkpoint, if there is one");
  app.add_option("--checkpoint-every", arguments.checkpoint_seconds, "Default: 60")
      ->check(CLI::NonNegativeNumber.description(""))
      ->type_name("SECONDS");
  app.add_flag("-q,--quiet", arguments.quiet, "Print only errors, and holes that are left");
  add_table_flags(app, arguments.read);
}

std::vector<CLI::Option*> training_options(CLI::App& app) {
  return app.get_options([](CLI::Option* option) { return option->get_group() == kTraining; });
}

std::string given_training_flags(CLI::App& app) {
  std::string flags;
  for (const CLI::Option* option : training_options(app)) {
    for (const std::string& value : option->results()) flags += option->get_name() + "=" + value;
  }
  return flags;
}

void add_impute(CLI::App& parent, ImputeArguments& arguments) {
  CLI::App& app = *parent.add_subcommand("impute", "Fill the holes in a file");
  app.footer("Example: fillnet impute penguins.csv --report penguins.html");
  app.add_option("DATA", arguments.data, kDataHelp)->required()->type_name("");
  app.add_option("-o,--output", arguments.output, "Default: NAME.filled.EXT; - is stdout")
      ->type_name("OUT");
  CLI::Option* model =
      app.add_option("--model", arguments.model, "Apply a saved model, and do not train")
          ->type_name("FILE");
  app.add_option("-m", arguments.draws, "Write N random draws, for multiple imputation")
      ->check(between(1, kMostDraws))
      ->type_name("N");
  app.add_option("--report", arguments.report, "Also write a page of charts")
      ->type_name("FILE.html");
  app.add_flag("--no-round", arguments.no_round, "Write estimates unrounded");
  add_run_flags(app, arguments);
  app.callback([&app, &arguments, model] {
    arguments.training_flags = given_training_flags(app);
    if (!model->empty() && (!arguments.training_flags.empty() || arguments.resume)) {
      throw CLI::ValidationError("--model",
                                 "it is trained already, so training flags do not apply");
    }
    run_impute(arguments);
  });
}

void add_train(CLI::App& parent, TrainArguments& arguments) {
  CLI::App& app =
      *parent.add_subcommand("train", "Train a model, to apply later with impute --model");
  app.footer("Example: fillnet train penguins.csv -o penguins.safetensors");
  app.add_option("DATA", arguments.data, kDataHelp)->required()->type_name("");
  app.add_option("-o,--output", arguments.output, "The model file")->required()->type_name("MODEL");
  app.add_option("-m", arguments.settings.draws,
                 "Train only for N draws, or with 0 only for best guesses")
      ->check(between(0, kMostDraws))
      ->type_name("N");
  add_run_flags(app, arguments);
  app.callback([&app, &arguments] {
    arguments.training_flags = given_training_flags(app);
    arguments.settings.also_draws = app.count("-m") == 0;
    run_train(arguments);
  });
}

void add_ampute(CLI::App& parent, AmputeArguments& arguments) {
  Amputation& amputation = arguments.amputation;
  CLI::App& app = *parent.add_subcommand("ampute", "Hide cells, to try a method on known values");
  app.footer("Example: fillnet ampute penguins.csv -o holes.csv --mechanism mar --rate 0.2");
  app.add_option("DATA", arguments.data, kDataHelp)->required()->type_name("");
  app.add_option("-o,--output", arguments.output, "Images become .npy; - is stdout")
      ->required()
      ->type_name("OUT");
  add_mechanism_flag(app, amputation.mechanism);
  add_share(app, "--rate", amputation.rate, "Of an incomplete row's cells to hide")->required();
  add_share(app, "--rows", amputation.rows, "Of the rows to make incomplete (default: 1)");
  app.add_option("--seed", amputation.seed, "The same seed gives the same holes")->type_name("N");
  add_device_flags(app, arguments.device);
  app.add_flag("-q,--quiet", arguments.quiet, "Print only errors");
  add_table_flags(app, arguments.read);
  app.callback([&] { run_ampute(arguments); });
}

void add_score(CLI::App& parent, ScoreArguments& arguments) {
  CLI::App& app = *parent.add_subcommand("score", "Compare a fill with the truth");
  app.footer("Example: fillnet score penguins.csv holes.csv holes.filled.csv");
  app.add_option("TRUTH", arguments.truth, "Before cells were hidden")->required()->type_name("");
  app.add_option("HOLES", arguments.holes, "With the holes")->required()->type_name("");
  app.add_option("FILLED", arguments.filled, "With the holes filled")->required()->type_name("");
  app.add_flag("--json", arguments.json, "Print one object");
  add_table_flags(app, arguments.read);
  app.callback([&] { run_score(arguments); });
}

void add_inspect(CLI::App& parent, InspectArguments& arguments) {
  CLI::App& app =
      *parent.add_subcommand("inspect", "Show how a file is read, or what a model holds");
  app.footer("Example: fillnet inspect penguins.csv");
  app.add_option("FILE", arguments.file, "Data or a model")->required()->type_name("");
  add_table_flags(app, arguments.read);
  app.callback([&] { run_inspect(arguments); });
}

void add_pool(CLI::App& parent, PoolArguments& arguments) {
  CLI::App& app = *parent.add_subcommand("pool", "Combine the estimates from several draws");
  app.footer("Example: fillnet pool estimates.csv --df 340");
  app.add_option("ESTIMATES", arguments.estimates,
                 "A table of .imp, term, estimate, std.error and df.residual")
      ->required()
      ->type_name("");
  app.add_option_function<double>(
         "--df", [&](double df) { arguments.df = df; }, "The degrees of freedom with complete data")
      ->type_name("N");
  app.callback([&] {
    if (!(arguments.df.value_or(1) > 0)) throw CLI::ValidationError("--df", "it must be above 0");
    run_pool(arguments);
  });
}

int run(int argc, char** argv) {
  CLI::App app("Fills the holes in tables and images.", "fillnet");
  app.footer("Example: fillnet impute penguins.csv");
  app.require_subcommand(1);
  app.get_formatter()->column_width(28);
  ImputeArguments impute;
  TrainArguments train;
  AmputeArguments ampute;
  ScoreArguments score;
  InspectArguments inspect;
  PoolArguments pool;
  add_impute(app, impute);
  add_train(app, train);
  add_ampute(app, ampute);
  add_score(app, score);
  add_inspect(app, inspect);
  add_pool(app, pool);
  return parse_flags(app, argc, argv).value_or(0);
}

}  // namespace
}  // namespace fillnet

int main(int argc, char** argv) {
  return fillnet::run_program("fillnet", [&] { return fillnet::run(argc, argv); });
}
