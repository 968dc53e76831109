// train_imputelm: one experiment of the imputeLM thesis. These are its flags; experiment.cpp is the
// experiment itself, and protocol.cpp has the thesis's constants.
#include "apps/common/experiment.hpp"
#include "apps/train_imputelm/experiment.hpp"

namespace fillnet {
namespace {

constexpr int kMostEpochs = 10'000;

void add_experiment_flags(CLI::App& app, Experiment& experiment) {
  app.add_option("--data", experiment.data, "MNIST, Fashion-MNIST or CIFAR-10, as published")
      ->required()
      ->type_name("DIR");
  add_mechanism_flag(app, experiment.mechanism);
  add_share(app, "--level", experiment.level, "The thesis's nominal level of holes (default: 0.2)");
  add_share(app, "--incomplete", experiment.incomplete, "The share of images with holes (0.4)");
  add_method_flag(app, experiment.method, "Default: imputelm");
  add_masks_flag(app, experiment.settings.masks);
  add_network_flag(app, experiment.settings.network);
  app.add_option("--seed", experiment.settings.seed, "Of the holes and the training (default: 1)");
}

void add_variant_flags(CLI::App& app, Experiment& experiment) {
  app.option_defaults()->group("Variants");
  app.add_option("--code", experiment.code, "imputelm: the width of the code; 0 for no encoder")
      ->check(between(0, kMostWidth));
  app.add_flag("--zero-placeholder", experiment.zero_placeholder,
               "imputelm: the encoder sees zeros in holes, not noise");
  add_choice(
      app, "--predictor", experiment.predictor,
      {{"mlp", PredictorKind::mlp}, {"vae", PredictorKind::vae}, {"gan", PredictorKind::gan}},
      "imputelm: the missingness predictor");
  app.add_flag("--true-masks", experiment.true_masks, "dae: train on the true mechanism");
  app.add_option("--kl-weight", experiment.kl_weight, "Of a VAE's KL term (default: 0)")
      ->check(CLI::Range(0., 1e6).description(""));
}

void add_size_flags(CLI::App& app, Experiment& experiment) {
  app.option_defaults()->group("Size (the defaults are the thesis's)");
  app.add_option("--epochs", experiment.settings.epochs, "Of the network that fills")
      ->check(between(1, kMostEpochs));
  app.add_option("--mask-epochs", experiment.mask_epochs, "Of the encoder and the predictor")
      ->check(between(1, kMostEpochs));
  app.add_option("--width", experiment.width, "Scale the thesis's networks from 2000 to this")
      ->check(between(1, kMostWidth));
  app.add_option("--images", experiment.images, "Use only the first so many")
      ->check(between(1, 1 << 30));
}

void check_variants(const Experiment& experiment) {
  const bool changes_predictor =
      experiment.code || experiment.zero_placeholder || experiment.predictor != PredictorKind::mlp;
  if (changes_predictor && experiment.method != "imputelm") {
    throw CLI::ValidationError("--code, --zero-placeholder and --predictor need --method imputelm");
  }
  if (experiment.true_masks && experiment.method != "dae") {
    throw CLI::ValidationError("--true-masks needs --method dae");
  }
}

int run(int argc, char** argv) {
  Experiment experiment;
  CLI::App app("Runs one experiment of the imputeLM thesis.", "train_imputelm");
  app.footer("Example: train_imputelm --data mnist --mechanism mar --method imputelm");
  add_experiment_flags(app, experiment);
  add_variant_flags(app, experiment);
  add_size_flags(app, experiment);
  app.option_defaults()->group("Running");
  add_device_flags(app, experiment.device);
  app.add_option("--sheets", experiment.sheets,
                 "Draw PREFIX.fills.png, .masks.png and .weights.png")
      ->type_name("PREFIX");
  app.callback([&] { check_variants(experiment); });
  return parse_and_run(app, argc, argv, experiment);
}

}  // namespace
}  // namespace fillnet

int main(int argc, char** argv) {
  return fillnet::run_program("train_imputelm", [&] { return fillnet::run(argc, argv); });
}
