// train_gamin: one experiment of GAMIN's paper. These are its flags; experiment.cpp is the
// experiment itself, and models/gan has the methods.
#include "apps/common/experiment.hpp"
#include "apps/train_gamin/experiment.hpp"

namespace fillnet {
namespace {

void add_experiment_flags(CLI::App& app, GaminExperiment& experiment) {
  app.add_option("--data", experiment.data,
                 "MNIST, CIFAR-10 or CelebA's aligned images, as published")
      ->required()
      ->type_name("DIR");
  add_choice(app, "--mechanism", experiment.mechanism,
             {{"mcar", Mechanism::mcar}, {"square", Mechanism::square}},
             "Pixels go at random (the default), or all but a square");
  add_share(app, "--rate", experiment.rate, "The share of pixels that go (default: 0.9)");
  add_method_flag(app, experiment.method, "Default: gamin");
  add_choice(app, "--variant", experiment.variant,
             {{"no-subs", Variant::no_substitution},
              {"no-loss", Variant::no_loss},
              {"cond", Variant::conditional}},
             "One of GAMIN's, from the paper's Table 5");
  add_network_flag(app, experiment.settings.network);
  app.add_option("--seed", experiment.settings.seed, "Of the holes and the training (default: 1)");
}

void add_length_flags(CLI::App& app, GaminExperiment& experiment) {
  app.option_defaults()->group("Length");
  add_choice(app, "--schedule", experiment.follows_paper, {{"quick", false}, {"paper", true}},
             "Minutes (the default), or the published hours");
  add_size_flags(app, experiment.settings);
  app.add_option("--images", experiment.images, "Use only the first so many")
      ->check(between(1, 1 << 30));
}

int run(int argc, char** argv) {
  GaminExperiment experiment;
  CLI::App app("Runs one experiment of GAMIN's paper.", "train_gamin");
  app.footer("Example: train_gamin --data mnist --mechanism mcar --rate 0.9 --sheet gamin.png");
  add_experiment_flags(app, experiment);
  add_length_flags(app, experiment);
  app.option_defaults()->group("Running");
  add_device_flags(app, experiment.device);
  app.add_option("--sheet", experiment.sheet, "Draw some images, their holes and their fills")
      ->type_name("FILE.png");
  app.callback([&] {
    if (experiment.variant != Variant::none && experiment.method != "gamin") {
      throw CLI::ValidationError("--variant needs --method gamin");
    }
  });
  return parse_and_run(app, argc, argv, experiment);
}

}  // namespace
}  // namespace fillnet

int main(int argc, char** argv) {
  return fillnet::run_program("train_gamin", [&] { return fillnet::run(argc, argv); });
}
