#include "apps/train_gamin/experiment.hpp"

#include "apps/train_gamin/celeba.hpp"
#include "io/output.hpp"
#include "io/published_set.hpp"
#include "io/sheet.hpp"
#include "io/text.hpp"
#include "missingness/simulator.hpp"
#include "missingness/top_k.hpp"
#include "models/gan/gan_model.hpp"
#include "models/image_classifier.hpp"
#include "models/mean.hpp"
#include "models/rows.hpp"

namespace fillnet {
namespace {

constexpr int kDraws = 3;
constexpr int kClassifierEpochs = 3;

// Faces have no labels.
LabelledImages read_images(const GaminExperiment& experiment) {
  if (holds_published_set(experiment.data)) {
    return read_published_set(experiment.data, experiment.images, Colours::kept);
  }
  Data faces = read_faces(experiment.data, experiment.images);
  if (faces.rows() == 0)
    fail("{} holds neither MNIST, CIFAR-10 nor CelebA's images", printable(experiment.data));
  return {std::move(faces)};
}

// A square's side is the one that comes nearest to the rate, and is the same in every image.
Holes make_holes(Stream& stream, const GaminExperiment& experiment, const Data& images) {
  const ImageShape shape = images.schema.image.value();
  const double pixels = shape.pixels();
  const double side = std::round(std::sqrt((1 - experiment.rate) * pixels));
  const double amount = experiment.mechanism == Mechanism::square
                            ? std::max(std::min(shape.height, shape.width) - side, 0.)
                            : experiment.rate * pixels;
  const Random random{experiment.settings.seed};
  return make_simulator(stream, experiment.mechanism, images, first_rows(images.rows()), random)
      ->simulate({amount}, random.fork("holes"));
}

Data rows_from(const Data& data, int first) {
  return {data.schema,
          {data.values.begin() + ptrdiff_t{first} * data.columns(), data.values.end()}};
}

void train(Model& model, const Data& images, const GaminExperiment& experiment,
           const Monitor& monitor) {
  auto* const gan = dynamic_cast<gan::GanModel*>(&model);
  if (gan == nullptr) {
    model.fit(images, experiment.settings, monitor);
    return;
  }
  gan->fit(images, experiment.settings, monitor, [&](const auto&... job) {
    gan::Recipe recipe =
        experiment.follows_paper ? gan::paper_recipe(job...) : gan::choose_recipe(job...);
    recipe.held_out_share = 0;
    switch (experiment.variant) {
      case Variant::none: break;
      case Variant::no_substitution: recipe.design.substitution = gan::Substitution::uniform; break;
      case Variant::conditional:  // only Eq. 16 teaches the generator to heed the observed cells
        recipe.design.substitution = gan::Substitution::conditional;
        recipe.gamin.generator_rate = std::max(recipe.gamin.generator_rate, 0.3f);
        break;
      case Variant::no_loss: recipe.gamin.weighs_by_confidence = false;
    }
    return recipe;
  });
}

std::vector<Data> imputations(const Data& holed, const std::function<void(Data&, int)>& impute) {
  std::vector<Data> all(kDraws, holed);
  for (int k = 0; k < kDraws; ++k) impute(all[k], k);
  return all;
}

Data filled_by(Model& model, Data data) {
  model.fill(data);
  return data;
}

// Like the paper's Figure 6: a line for each of these.
void draw_sheet(const std::string& path, const std::vector<const Data*>& lines) {
  const int across = std::min(16, lines[0]->rows());
  std::vector<Tile> tiles;
  for (const Data* images : lines) {
    for (int i = 0; i < across; ++i) tiles.emplace_back((*images)[i].begin(), (*images)[i].end());
  }
  write_sheet(path, tiles, lines[0]->schema.image.value(), across);
}

struct Judge {
  const Data& truth;
  const Data& holed;
  ImageClassifier* classifier;  // null without labels
  std::span<const int> labels;
  ImageClassifier::Reading whole =
      classifier != nullptr ? classifier->read(truth) : ImageClassifier::Reading{};

  void score(const std::string& prefix, const std::vector<Data>& draws, Figures& figures) const {
    const TopRmse rmse = top_k_rmse(truth, holed, draws);
    figures.emplace_back(prefix + "rmse", rmse.mean);
    figures.emplace_back(prefix + "top3_rmse", rmse.least);
    if (classifier == nullptr) return;

    std::vector<std::vector<int>> guesses;
    std::vector<float> features;
    for (const Data& filled : draws) {
      ImageClassifier::Reading reading = classifier->read(filled);
      guesses.push_back(std::move(reading.labels));
      features.insert(features.end(), reading.features.begin(), reading.features.end());
    }
    figures.emplace_back(prefix + "top_k_accuracy", top_k_accuracy(labels, guesses));
    figures.emplace_back(prefix + "frechet",
                         frechet_distance(whole.features, features, LeNet::kFeatures));
  }
};

}  // namespace

Figures run_experiment(const GaminExperiment& experiment, const Monitor& monitor) {
  if (!experiment.sheet.empty()) check_writable(experiment.sheet);
  const uint64_t seed = experiment.settings.seed;
  Stream stream(experiment.device);
  LabelledImages set = read_images(experiment);
  Data& images = set.images;

  // 1. The last seventh of the images, which in MNIST are the test set, will be scored. A
  // classifier learns from the others while they are whole.
  const int first_scored = images.rows() - std::min(images.rows() / 7, 10'000);
  if (first_scored == images.rows()) fail("there are too few images to score a seventh of them");
  const Data truth = rows_from(images, first_scored);
  std::optional<ImageClassifier> classifier;
  if (!set.labels.empty()) {
    const Monitor silent;
    Trainer trainer(stream, silent, {seed});
    classifier.emplace(trainer, images, set.labels, first_scored, kClassifierEpochs);
  }

  // 2. Every image loses pixels, and a model learns from what is left.
  const Holes holes = make_holes(stream, experiment, images);
  if (holes.share() == 0) fail("at this rate nothing is hidden");
  hide(holes, first_rows(images.rows()), images);
  const Data holed = rows_from(images, first_scored);
  const auto model = make_model(experiment.method, images.schema, experiment.device);
  train(*model, images, experiment, monitor);

  // 3. It imputes three times. The mean image and its own best guess are there to compare.
  Mean mean(images.schema);
  mean.fit(images, {}, {});
  const Data mean_fill = filled_by(mean, holed);
  const Data best_guess = filled_by(*model, holed);
  const std::vector<Data> draws = imputations(holed, [&](Data& data, int k) {
    model->can_draw() ? model->draw(data, k, seed) : void(data = best_guess);
  });
  if (!experiment.sheet.empty()) {
    draw_sheet(experiment.sheet,
               {&holed, &truth, &mean_fill, &best_guess, draws.data(), &draws[1], &draws[2]});
  }

  // 4. The scores.
  Figures figures;
  const Judge judge{truth, holed, classifier ? &*classifier : nullptr,
                    std::span(set.labels).last(classifier ? truth.rows() : 0)};
  judge.score("", draws, figures);
  if (experiment.method == "gamin") {  // Table 5's "w/o conf"
    auto& gamin = dynamic_cast<gan::GanModel&>(*model);
    judge.score("unranked_",
                imputations(holed, [&](Data& data, int k) { gamin.draw_unranked(data, k, seed); }),
                figures);
  }
  figures.emplace_back("best_guess_rmse", top_k_rmse(truth, holed, {&best_guess, 1}).mean);
  figures.emplace_back("mean_image_rmse", top_k_rmse(truth, holed, {&mean_fill, 1}).mean);
  figures.emplace_back("hidden_share", holes.share());
  if (classifier) {
    figures.emplace_back("whole_accuracy", top_k_accuracy(judge.labels, {&judge.whole.labels, 1}));
  }
  return figures;
}

}  // namespace fillnet
