// The mixture method's random draws, its saved tensors, and its training on a GPU.
#include "kernels/matrix.hpp"
#include "tests/devices.hpp"
#include "tests/models/mixture.hpp"

namespace fillnet::testing {
namespace {

// Each image has one colour, in which green is the opposite of red.
Data plain_colours(int images, int side) {
  const Schema schema{std::vector<int>(size_t{3} * side * side), ImageShape{side, side, 3}};
  return table_of(images, schema, [=](Dice& dice) {
    const double red = 255 * dice.uniform();
    const double blue = 255 * dice.uniform();
    Row row;
    for (int pixel = 0; pixel < side * side; ++pixel) row.insert(row.end(), {red, 255 - red, blue});
    return row;
  });
}

// The root mean square of term(row) over every `stride`-th row.
double root_mean_square(const Data& data, int stride,
                        const std::function<double(std::span<const double>)>& term) {
  double sum = 0;
  for (int row = 0; row < data.rows(); row += stride) sum += std::pow(term(data[row]), 2);
  return std::sqrt(sum / divide_up(data.rows(), stride));
}

TEST_CASE("mixture: threads that take whole batches give the same fills and draws as one") {
  const Data truth = noisy_copies(9000, 5, 0.2);
  const Imputation alone(truth, with_random_holes(truth, 0.3), {.steps = 30, .draws = 2});
  const auto shared = make_model("mixture", truth.schema, {.device = Device::cpu, .threads = 3});
  shared->load(alone.model->save());

  Data filled = alone.holes;
  shared->fill(filled);
  CHECK(filled.values == alone.filled.values);
  for (const int index : {0, 1, 2, 0}) {
    Data drawn = alone.holes;
    shared->draw(drawn, index, 1);
    CHECK(drawn.values == alone.drawn(index).values);
  }
}

// The first two columns differ by about 0.2, and the third says nothing of them. Drawn apart, they
// would differ by 1.4.
TEST_CASE("mixture: a draw keeps the dependence between two holes of a row") {
  const Data truth = table_of(1000, {{0, 0, 0}}, [](Dice& dice) {
    const double cause = dice.normal();
    return Row{cause, cause + 0.2 * dice.normal(), dice.normal()};
  });
  const Data holes = with_holes(truth, [](int row, int col) { return row % 3 == 0 && col < 2; });
  const Imputation run(truth, holes, {.effort = Effort::fast, .draws = 2});
  for (const int index : {0, 1}) {
    const Data drawn = run.drawn(index);
    CHECK(std::abs(root_mean_square(drawn, 3, [](auto row) { return row[0]; }) - 1) < 0.2);
    const double apart = root_mean_square(drawn, 3, [](auto row) { return row[0] - row[1]; });
    CHECK(apart > 0.12);
    CHECK(apart < 0.5);
  }
  CHECK(run.drawn(0).values == run.drawn(0).values);
  CHECK(run.drawn(0).values != run.drawn(1).values);
  CHECK(run.drawn(0).values != run.drawn(2).values);  // past the number that it was trained for
}

TEST_CASE("mixture: fills colour images, and draws varied ones where nothing is shown") {
  constexpr int kBlankEvery = 10;
  const Data truth = plain_colours(600, 3);
  const Data holes = with_holes(
      truth, [](int row, int col) { return row % kBlankEvery == 0 || (col / 3 + row) % 4 == 0; });
  const Imputation run(truth, holes, {.effort = Effort::fast, .draws = 2});
  const Data drawn = run.drawn(0);

  const Data shown = with_holes(
      truth, [&](int row, int col) { return row % kBlankEvery != 0 && is_hole(holes[row][col]); });
  for (const int col : {0, 13, 26}) {
    CAPTURE(col);
    CHECK(error_in(col, truth, shown, run.filled) < 20);  // the mean's is 74
    CHECK(error_in(col, truth, shown, drawn) < 35);
  }
  const auto from_grey = [](auto row) { return row[0] - 127.5; };
  CHECK(root_mean_square(drawn, kBlankEvery, from_grey) > 30);
  CHECK(root_mean_square(run.filled, kBlankEvery, from_grey) < 40);
  const auto [darkest, brightest] = std::ranges::minmax(drawn.values);
  CHECK(darkest >= 0);
  CHECK(brightest <= 255);
}

TEST_CASE("mixture: refuses damaged tensors") {
  const Data truth = related_table(60);
  const Tensors saved = Imputation(truth, with_scattered_holes(truth),
                                   {.steps = 2, .batch = 16, .hidden = {8, 8}, .also_draws = true})
                            .model->save();
  const auto load_with = [&](const std::function<void(Tensors&)>& damage) {
    Tensors tensors = saved;
    damage(tensors);
    make_model("mixture", truth.schema, kOneThread)->load(tensors);
  };
  CHECK_NOTHROW(load_with([](Tensors&) {}));
  CHECK_THROWS(load_with([](Tensors& tensors) {  // without the last of the drawers
    Tensor& tensor = tensors.at("draws.gaussian.means");
    const int64_t members = tensor.shape.front()--;
    std::visit([&](auto& values) { values.resize(values.size() / members * (members - 1)); },
               tensor.values);
  }));

  for (const auto& entry : saved) {
    const std::string& name = entry.first;
    CAPTURE(name);
    if (name != "reaches") {  // which a model may do without
      CHECK_THROWS(load_with([&](Tensors& tensors) { tensors.erase(name); }));
    }
    CHECK_THROWS(load_with([&](Tensors& tensors) {  // one longer along its last axis
      Tensor& tensor = tensors.at(name);
      const int64_t length = tensor.shape.back()++;
      std::visit([&](auto& values) { values.resize(values.size() / length * (length + 1)); },
                 tensor.values);
    }));
  }

  const auto load_with_first = [&](const char* name, float value) {
    load_with([&](Tensors& tensors) {
      std::get<std::vector<float>>(tensors.at(name).values)[0] = value;
    });
  };
  for (const float index : {-1.f, 5.f, 1e30f, NAN}) {
    CAPTURE(index);
    CHECK_THROWS(load_with_first("layout.columns", index));
    CHECK_THROWS(load_with_first("layout.ramp_cells", index));
  }
  CHECK_THROWS(load_with_first("layout.columns", 3));  // a category, and there twice
}

// every_method.cpp compares a table's weights. This goes on to fills and draws, and adds images.
TEST_CASE("gpu: the mixture's fills and draws agree with the CPU's" * on_gpu()) {
  for (const Data& truth : {related_table(60), plain_colours(60, 2)}) {
    const Data holes = with_scattered_holes(truth);
    const auto results_on = [&](Device device) {
      const auto model = make_model("mixture", truth.schema, {device, Precision::fp32});
      model->fit(holes, {.steps = 12, .batch = 16, .hidden = {16, 16}, .draws = 2}, {});
      std::pair results{holes, holes};
      model->fill(results.first);
      model->draw(results.second, 1, 1);
      return results;
    };
    const auto [filled, drawn] = results_on(Device::cuda);
    const auto [cpu_filled, cpu_drawn] = results_on(Device::cpu);
    for (int col = 0; col < truth.columns(); ++col) {
      CAPTURE(col);
      const double limit = 0.01 * error_in(col, truth, holes, cpu_drawn);
      CHECK(error_in(col, cpu_filled, holes, filled) <= limit);
      CHECK(error_in(col, cpu_drawn, holes, drawn) <= limit);
    }
  }
}

}  // namespace
}  // namespace fillnet::testing
