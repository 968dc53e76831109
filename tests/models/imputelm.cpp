#include <doctest/doctest.h>

#include <set>

#include "models/model.hpp"
#include "tests/models/tables.hpp"

namespace fillnet::testing {
namespace {

Data imputed(const char* method, Data data, const Settings& settings, const Monitor& monitor = {}) {
  const auto model = make_model(method, data.schema, {.device = Device::cpu, .threads = 1});
  model->fit(data, settings, monitor);
  model->fill(data);
  return data;
}

TEST_CASE("imputeLM trains three networks, and learns how columns are related") {
  const Data truth = related_table(600);
  const Data holes = with_scattered_holes(truth);
  std::set<std::string> stages;
  const Monitor monitor{.on_progress = [&](const Progress& now) { stages.insert(now.stage); }};
  const Data filled = imputed("imputelm", holes, {.effort = Effort::fast}, monitor);
  const Data means = imputed("mean", holes, {});

  CHECK(stages == std::set<std::string>{"PDAE", "missingness predictor", "ADAE"});
  for (int col = 0; col < truth.columns(); ++col) {
    CAPTURE(col);
    CHECK(error_in(col, truth, holes, filled) < 0.5 * error_in(col, truth, holes, means));
  }
}

// Images whose lower half is black or as bright as the upper, and is the only hole. A network sees
// a hole as black, so the DAE, which hides pixels singly, takes the missing half for a black one.
TEST_CASE("imputeLM's learned masks beat the DAE's random ones on a fixed pattern") {
  constexpr int kSide = 6;
  std::mt19937_64 generator(1);
  std::uniform_real_distribution<double> uniform;
  Data truth{.schema = {std::vector<int>(kSide * kSide), ImageShape{kSide, kSide}}};
  for (int image = 0; image < 600; ++image) {
    const double top = uniform(generator);
    const double bottom = uniform(generator) < 0.3 ? 0 : top;
    for (int line = 0; line < kSide; ++line) {
      truth.values.insert(truth.values.end(), kSide, line < kSide / 2 ? top : bottom);
    }
  }
  const Data holes =
      with_holes(truth, [](int row, int col) { return row % 2 == 1 && col >= kSide * kSide / 2; });

  const Settings settings{.steps = 500, .hidden = {64, 64}, .learning_rate = 2e-3f};
  const auto error = [&](const char* method) {
    return error_in(kSide * kSide - 1, truth, holes, imputed(method, holes, settings));
  };
  CHECK(error("imputelm") < 0.75 * error("dae"));
}

TEST_CASE("imputeLM trained on a complete table can fill a later one") {
  const Data truth = related_table(400);
  const auto model = make_model("imputelm", truth.schema, {.device = Device::cpu, .threads = 1});
  CHECK_FALSE(model->fit(truth, {.effort = Effort::fast}, {}).empty());

  const Data later = related_table(200, 2);
  const Data holes = with_scattered_holes(later);
  Data filled = holes;
  model->fill(filled);
  CHECK(error_in(0, later, holes, filled) < 0.3);
}

TEST_CASE("imputeLM says so when there are too few complete rows") {
  const Data holes =
      with_holes(related_table(100), [](int row, int col) { return row >= 7 && row % 5 == col; });
  CHECK_THROWS_WITH(imputed("imputelm", holes, {}), doctest::Contains("only 7"));
}

}  // namespace
}  // namespace fillnet::testing
