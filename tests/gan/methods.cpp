// What the GANs do for users, on data small enough to learn in a moment.
#include <set>

#include "missingness/ampute.hpp"
#include "missingness/score.hpp"
#include "models/model.hpp"
#include "tests/devices.hpp"
#include "tests/models/tables.hpp"

namespace fillnet::testing {
namespace {

constexpr DeviceOptions kCpu{.device = Device::cpu, .threads = 1};

Data without_a_complete_row(const Data& table) {
  return with_holes(table, [&](int row, int col) { return row % table.columns() == col; });
}

// Images of 6 x 5 pixels, each of one colour.
Data plain_images(int count) {
  Data images{{std::vector<int>(90), ImageShape{6, 5, 3}}};
  for (int i = 0; i < count; ++i) {
    for (int j = 0; j < 90; ++j) images.values.push_back(std::sin(i * (1 + j % 3)));
  }
  return images;
}

double error_of(const Data& truth, const Data& holed, const std::function<void(Data&)>& fill) {
  Data filled = holed;
  fill(filled);
  const Score score = score_fill(truth, holed, filled);
  CHECK(score.changed_cells == 0);
  return score.relative_error.value();
}

TEST_CASE("each GAN beats the mean on a table with no complete row, and foresees its error") {
  const Data truth = related_table(600);
  const Data holed = without_a_complete_row(truth);
  for (const std::string method : {"gamin", "gain", "misgan"}) {
    CAPTURE(method);
    const auto model = make_model(method, truth.schema, kCpu);
    CHECK(model->fit(holed, {.effort = Effort::fast}, {}).size() == 60 * 4);
    CHECK(error_of(truth, holed, [&](Data& data) { model->fill(data); }) < 0.8);
  }
}

TEST_CASE("GAMIN's draws are distinct, the best first, and as many as it was told to expect") {
  const Data truth = related_table(600);
  const Data holed = without_a_complete_row(truth);
  const auto model = make_model("gamin", truth.schema, kCpu);
  model->fit(holed, {.effort = Effort::fast, .draws = 15}, {});
  std::vector<double> errors;
  for (const int index : {0, 14, 29}) {
    errors.push_back(error_of(truth, holed, [&](Data& data) { model->draw(data, index, 1); }));
  }
  CHECK(errors[0] < errors[1]);
  CHECK(errors[1] < errors[2]);
  Data data = holed;
  CHECK_THROWS_WITH(model->draw(data, 30, 1), doctest::Contains("30 candidates"));
}

TEST_CASE("rows that are alike get one best guess, and draws of their own") {
  const Data table = with_scattered_holes(related_table(60));
  for (const std::string method : {"gamin", "gain", "misgan"}) {
    CAPTURE(method);
    const auto model = make_model(method, table.schema, kCpu);
    model->fit(table, {.steps = 2}, {});
    const auto distinct = [&](const std::function<void(Data&)>& fill) {
      Data empty{table.schema, std::vector<double>(size_t{200} * table.columns(), kHole)};
      fill(empty);
      std::set<std::vector<double>> rows;
      for (int row = 0; row < empty.rows(); ++row)
        rows.emplace(empty[row].begin(), empty[row].end());
      return rows.size();
    };
    CHECK(distinct([&](Data& data) { model->fill(data); }) == 1);
    CHECK(distinct([&](Data& data) { model->draw(data, 0, 1); }) > 20);
  }
}

TEST_ON_DEVICES("convolutional GANs fill colour images, alike when loaded and one by one") {
  const Data truth = plain_images(200);
  Data holed = truth;
  ampute(holed, {.rate = 0.5}, kCpu);
  for (const std::string method : {"gamin", "misgan"}) {
    CAPTURE(method);
    const bool learns = method == "gamin";
    const auto model = make_model(method, truth.schema, options);
    model->fit(holed, {.steps = learns ? 150 : 2, .network = Architecture::conv}, {});
    Data filled = holed;
    model->fill(filled);
    if (learns) CHECK(score_fill(truth, holed, filled).relative_error.value() < 0.7);

    const auto loaded = make_model(method, truth.schema, options);
    loaded->load(model->save());
    Data alone{holed.schema, {holed[77].begin(), holed[77].end()}};
    loaded->fill(alone);
    CHECK(std::ranges::equal(alone.values, filled[77]));
  }
}

TEST_CASE("a method with no convolutions for this data says so") {
  const Data table = with_scattered_holes(related_table(60));
  for (const std::string method : {"gamin", "gain", "misgan", "dae"}) {
    CHECK_THROWS_WITH(
        make_model(method, table.schema, kCpu)->fit(table, {.network = Architecture::conv}, {}),
        doctest::Contains("convolutional"));
  }
}

}  // namespace
}  // namespace fillnet::testing
