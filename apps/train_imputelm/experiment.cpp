#include "apps/train_imputelm/experiment.hpp"

#include "apps/train_imputelm/sheets.hpp"
#include "io/published_set.hpp"
#include "missingness/mask_measures.hpp"
#include "missingness/score.hpp"
#include "models/classifier.hpp"
#include "models/imputelm.hpp"
#include "models/rows.hpp"
#include "models/vae.hpp"

namespace fillnet {
namespace {

// The rows that a share takes are the split's validation rows.
RowSplit fixed_split(const Data& data, double share, std::string_view purpose) {
  RowSplit split = split_rows(first_rows(data.rows()), share, data.rows(), kSplits.fork(purpose));
  if (split.validation.empty()) throw std::runtime_error("there are too few images to split");
  return split;
}

Data copy_rows(const Data& data, std::span<const int> rows) {
  Data copy{data.schema};
  copy.values.reserve(rows.size() * data.columns());
  for (const int row : rows)
    copy.values.insert(copy.values.end(), data[row].begin(), data[row].end());
  return copy;
}

// The parameters always come from the usual share of the images, so that runs with other shares
// differ in nothing else.
std::unique_ptr<Simulator> draw_mechanism(Stream& stream, const Experiment& experiment,
                                          const Data& data, const std::vector<int>& rows) {
  const std::vector<int> usual =
      fixed_split(data, Experiment{}.incomplete, "incomplete").validation;
  const Random random = Random{experiment.settings.seed}.fork("rule");
  auto simulator = make_simulator(stream, experiment.mechanism, data, usual, random);
  if (rows != usual) simulator->use_rows(data, rows);
  return simulator;
}

// Table 4.4.1.
Figures mask_figures(const Holes& simulated, const Holes& learned) {
  const MaskMeasures measures = compare_masks(simulated, learned);
  return {{"mask_rmse", measures.rmse},
          {"mask_correlation", measures.correlation},
          {"mask_accuracy", measures.accuracy},
          {"learned_share", learned.share()},
          {"learned_runs", runs_per_row(learned)},
          {"simulated_runs", runs_per_row(simulated)}};
}

// The thesis's own methods follow its recipe; any other chooses for itself.
void train(Model& model, const Data& data, const Experiment& experiment, const Monitor& monitor) {
  if (auto* autoencoder = dynamic_cast<AutoencoderModel*>(&model)) {
    AutoencoderModel::check_network(experiment.settings);
    autoencoder->fit(data, thesis_recipe(experiment), experiment.settings.seed, monitor);
  } else {
    model.fit(data, experiment.settings, monitor);
  }
}

Data fill(Model& model, Data data, Random random) {
  if (auto* vae = dynamic_cast<Vae*>(&model)) {
    vae->fill_from_random_code(data, random);
  } else {
    model.fill(data);
  }
  return data;
}

}  // namespace

Figures run_experiment(const Experiment& experiment, const Monitor& monitor) {
  if (!experiment.sheets.empty()) check_writable(experiment.sheets + ".fills.png");
  const Random random{experiment.settings.seed};
  Stream stream(experiment.device);
  LabelledImages set = read_published_set(experiment.data, experiment.images);
  Data& data = set.images;
  const Sheets sheets{experiment.sheets, data.schema.image.value()};

  // 1. Some of the images lose pixels.
  const Strength strength = thesis_strength(experiment.mechanism, experiment.level, sheets.shape);
  const std::vector<int> rows = fixed_split(data, experiment.incomplete, "incomplete").validation;
  const auto simulator = draw_mechanism(stream, experiment, data, rows);
  const Holes holes = simulator->simulate(strength, random.fork("holes"));
  if (holes.share() == 0) throw std::runtime_error("at this level nothing is hidden");
  const Data truth = copy_rows(data, rows);
  hide(holes, rows, data);
  const Data holed = copy_rows(data, rows);

  // What the same mechanism would do to the complete images, which no real method can know.
  const auto true_holes = [&] {
    simulator->use_rows(data, complete_rows(data));
    return simulator->simulate(strength, random.fork("true holes"));
  };

  // 2. A model learns from all the images, and fills the holes.
  const auto model = make_model(experiment.method, data.schema, experiment.device);
  std::optional<Holes> learned;
  if (auto* imputelm = dynamic_cast<ImputeLm*>(model.get())) {
    imputelm->on_learned_holes = [&](Holes drawn) { learned = std::move(drawn); };
  }
  if (experiment.true_masks) dynamic_cast<Dae&>(*model).train_with(true_holes());
  train(*model, data, experiment, monitor);
  const Data filled = fill(*model, holed, random.fork("fill"));

  if (!sheets.prefix.empty()) {
    sheets.fills(truth, holed, filled);
    if (dynamic_cast<Dae*>(model.get()) != nullptr) {
      sheets.weights(model->save().at(std::string(Dae::kNetworkName) + ".0.weights"));
    }
  }

  // 3. The fill is scored against the truth (Table 4.2.1), and so are the learned holes.
  Figures figures{{"rmse", score_fill(truth, holed, filled).rmse.value()},
                  {"hidden_share", holes.share()}};
  if (learned) {
    const Holes simulated = true_holes();
    std::ranges::copy(mask_figures(simulated, *learned), std::back_inserter(figures));
    if (!sheets.prefix.empty()) sheets.masks(simulated, *learned);
  }

  // 4. A classifier learns from the complete and the filled images together (Table 4.2.2).
  for (int i = 0; i < filled.rows(); ++i) std::ranges::copy(filled[i], data[rows[i]].begin());
  const Monitor silent;
  Trainer trainer(stream, silent, random);
  const RowSplit split = fixed_split(data, kClassifierTestShare, "classifier");
  figures.emplace_back("accuracy",
                       classifier_accuracy(trainer, data, set.labels, split, Schedule{}));
  return figures;
}

}  // namespace fillnet
