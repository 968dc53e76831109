// Each of the thesis's models, on data small enough to learn in a moment.
#include "missingness/ampute.hpp"
#include "missingness/mask_measures.hpp"
#include "missingness/score.hpp"
#include "models/classifier.hpp"
#include "models/imputelm.hpp"
#include "models/rows.hpp"
#include "models/vae.hpp"
#include "tests/devices.hpp"
#include "tests/missingness/samples.hpp"

namespace fillnet::testing {
namespace {

constexpr DeviceOptions kCpu{.device = Device::cpu, .threads = 1};

// Images of 4 x 6 pixels that are a wave, so that a few pixels tell the rest.
Data waves(int count) {
  Data images{{std::vector<int>(24), ImageShape{4, 6}}};
  for (int i = 0; i < count; ++i) {
    for (int j = 0; j < 24; ++j) images.values.push_back((1 + std::sin(i + 0.4 * j)) / 2);
  }
  return images;
}

Data with_holes(Data data, Mechanism mechanism, double rate) {
  ampute(data, {mechanism, rate, 0.4}, kCpu);
  return data;
}

Recipe small_recipe() {
  const Schedule schedule{.epochs = 60, .learning_rate = 3e-3f, .stops_early = false};
  return {.encoder = {32, 8},
          .predictor = {32},
          .adae = {32, 32},
          .dae = {32, 32},
          .vae = {32, 4},
          .mask_schedule = schedule,
          .imputer_schedule = schedule};
}

double error_of(AutoencoderModel& model, const Recipe& recipe, const Data& truth,
                const Data& holed) {
  model.fit(holed, recipe, 1, {});
  Data filled = holed;
  model.fill(filled);
  return score_fill(truth, holed, filled).relative_error.value();
}

void check_fixed_patch(const DeviceOptions& device) {
  const Data truth = waves(600);
  const Data holed = with_holes(truth, Mechanism::fixed_patch, 0.5);
  Holes patch(360, 24);
  for (int i = 0; i < patch.rows; ++i) std::ranges::fill(patch[i].subspan(6, 12), 1);

  Dae dae(truth.schema, device);
  const double plain_error = error_of(dae, small_recipe(), truth, holed);
  dae.train_with(patch);
  CHECK(error_of(dae, small_recipe(), truth, holed) < plain_error / 2);

  std::map<std::string, Recipe> variants;
  const auto variant = [&](const char* name) -> Recipe& { return variants[name] = small_recipe(); };
  variant("as it is");
  variant("no encoder").encoder.clear();
  variant("zero placeholder").placeholder = Distribution::constant(0);
  variant("VAE predictor").predictor_kind = PredictorKind::vae;
  Recipe& gan = variant("GAN predictor");
  gan.predictor_kind = PredictorKind::gan;
  gan.mask_schedule = {.epochs = 100, .stops_early = false};  // at a higher rate it saturates
  for (const auto& entry : variants) {
    INFO(entry.first);
    ImputeLm imputelm(truth.schema, device);
    double agreement = 0;
    imputelm.on_learned_holes = [&](const Holes& learned) {
      agreement = compare_masks(patch, learned).accuracy;
    };
    CHECK(error_of(imputelm, entry.second, truth, holed) < plain_error / 2);
    CHECK(agreement > 0.9);
  }
}

TEST_CASE("cpu: every variant of imputeLM learns a fixed patch, and so beats the DAE") {
  for (const DeviceOptions& device : precisions_of(Device::cpu)) check_fixed_patch(device);
}

TEST_CASE("gpu: every variant of imputeLM learns a fixed patch, and so beats the DAE" * on_gpu()) {
  check_fixed_patch({Device::cuda});
}

TEST_CASE("the autoencoders beat mean/mode on a table, and fill alike after saving and loading") {
  const Data truth = mixed_table(1000);
  const Data holed = with_holes(truth, Mechanism::mcar, 0.2);
  for (const char* method : {"imputelm", "dae", "vae"}) {
    INFO(std::string(method));
    const auto model = make_model(method, truth.schema, kCpu);
    model->fit(holed, {.steps = 400, .hidden = {32, 32}}, {});
    Data filled = holed;
    model->fill(filled);
    const Score score = score_fill(truth, holed, filled);
    for (const int j : {0, 3}) CHECK(score.columns[j].error < 0.7 * score.columns[j].typical_error);

    Tensors tensors = model->save();
    const auto loaded = make_model(method, truth.schema, kCpu);
    loaded->load(tensors);
    Data again = holed;
    loaded->fill(again);
    CHECK(again.values == filled.values);

    std::erase_if(tensors, [](const auto& entry) { return entry.first.ends_with(".1.weights"); });
    CHECK_THROWS(loaded->load(tensors));
  }
}

TEST_CASE("the VAE's draws scatter about its best guess as the truth does") {
  const Data truth = mixed_table(3000);
  const Data holed = with_holes(truth, Mechanism::mcar, 0.2);
  Vae trained(truth.schema, kCpu);
  trained.fit(holed, Settings{.steps = 600, .hidden = {32}}, {});
  Vae vae(truth.schema, kCpu);
  vae.load(trained.save());
  const auto draw = [&](int index) {
    Data drawn = holed;
    vae.draw(drawn, index, 1);
    return drawn;
  };
  CHECK(draw(0).values == draw(0).values);
  CHECK(draw(0).values != draw(1).values);

  Data best = holed;
  vae.fill(best);
  const Score errors = score_fill(truth, holed, best);
  const Score scatter = score_fill(draw(0), holed, best);
  for (const int j : {0, 1, 2})
    CHECK(std::abs(scatter.columns[j].error / errors.columns[j].error - 1) < 0.25);
}

TEST_CASE("the classifier learns labels that the data tells, and no others") {
  const Data images = waves(900);
  std::vector<int> told;
  std::vector<int> untold;
  std::mt19937 generator(1);
  for (int i = 0; i < images.rows(); ++i) {
    const double pixels[] = {images[i][0], images[i][5], images[i][10]};
    told.push_back(static_cast<int>(std::ranges::max_element(pixels) - pixels));
    untold.push_back(static_cast<int>(generator() % 3));
  }
  Stream stream(kCpu);
  const Monitor monitor;
  Trainer trainer(stream, monitor, Random{1});
  const RowSplit split = split_rows(first_rows(images.rows()), 0.4, images.rows(), Random{1});
  const Schedule schedule{.epochs = 30, .learning_rate = 0.02f};
  CHECK(classifier_accuracy(trainer, images, told, split, schedule) > 0.95);
  CHECK(classifier_accuracy(trainer, images, untold, split, schedule) < 0.45);
}

}  // namespace
}  // namespace fillnet::testing
