// How widely the mixture method's draws spread, and what it foresees of its own errors.
#include "tests/models/mixture.hpp"

namespace fillnet::testing {
namespace {

// Calls visit(row, value) for each of 100 draws of each hole in this column.
void for_each_draw(const Imputation& run, int col, const std::function<void(int, double)>& visit) {
  for (int index = 0; index < 100; ++index) {
    const Data drawn = run.drawn(index);
    for (int row = 0; row < drawn.rows(); ++row) {
      if (is_hole(run.holes[row][col])) visit(row, drawn[row][col]);
    }
  }
}

TEST_CASE("mixture: no draw strays far from a tight relation") {
  const Data truth = noisy_copies(600, 3, 0.05);
  const Data holes = with_holes(truth, [](int row, int col) { return col == 0 && row % 3 == 0; });
  Imputation run(truth, holes, {.effort = Effort::fast, .draws = 2});
  const Tensors saved = run.model->save();
  const auto farthest_with = [&](const Tensors& tensors) {
    run.model->load(tensors);
    double farthest = 0;
    for_each_draw(run, 0, [&](int row, double value) {
      farthest = std::max(std::abs(value - run.filled[row][0]), farthest);
    });
    return farthest / run.error(0);
  };
  CHECK(farthest_with(saved) < 10);

  Tensors unlimited = saved;
  unlimited.erase("reaches");
  CHECK(farthest_with(unlimited) > 15);
}

TEST_CASE("mixture: draws keep rare huge values that nothing foretells") {
  int row = 0;
  const Data truth = table_of(1500, {{0, 0}}, [&](Dice& dice) {
    return Row{dice.normal() + (row++ % 100 == 1 ? 30 : 0), dice.normal()};
  });
  const Data holes = with_holes(truth, [](int i, int col) { return col == 0 && i % 3 == 0; });
  double huge = 0;
  for_each_draw({truth, holes, {.effort = Effort::fast, .draws = 4}}, 0,
                [&](int, double value) { huge += value > 15 ? 1 : 0; });
  CHECK(huge / (100 * 500) > 0.005);
  CHECK(huge / (100 * 500) < 0.02);
}

TEST_CASE("mixture: a model for best guesses can carry a second ensemble for draws") {
  const Data truth = related_table(100);
  const Data holes = with_scattered_holes(truth);
  Settings settings{.steps = 30, .batch = 16, .hidden = {8}};
  const Imputation plain(truth, holes, settings);
  CHECK(plain.model->draws_too_alike(5));
  CHECK_FALSE(plain.model->draws_too_alike(1));

  settings.also_draws = true;
  const Imputation both(truth, holes, settings);
  CHECK(both.filled.values == plain.filled.values);
  const Data drawn = both.drawn(7);
  CHECK(drawn.values != plain.drawn(7).values);
  Tensors saved = both.model->save();
  both.model->load(saved);
  CHECK(both.drawn(7).values == drawn.values);
  CHECK_FALSE(both.model->draws_too_alike(100));
  saved.erase("draws.network.first.weights");
  CHECK_THROWS(both.model->load(saved));

  settings.draws = 3;
  const Imputation few(truth, holes, settings);
  CHECK_FALSE(few.model->draws_too_alike(3));
  CHECK(few.model->draws_too_alike(4));
}

// The noise of the first column is five times as large where the holes are.
TEST_CASE("mixture: foresees the errors at the holes, not those of the observed cells") {
  const Data truth = table_of(2000, {{0, 2, 0}}, [](Dice& dice) {
    const bool noisy = dice.uniform() < 0.4;
    return Row{(noisy ? 50 : 10) * dice.normal(), noisy ? 1. : 0., dice.normal()};
  });
  const Data holes = with_holes(
      truth, [&](int row, int col) { return col == 0 && truth[row][1] == 1 && row % 2 == 0; });
  const std::vector<double> foreseen = Imputation(truth, holes).model->foreseen_errors(holes);
  CHECK(foreseen[0] == doctest::Approx(50).epsilon(0.15));
  CHECK(foreseen[1] == 0);
  CHECK(foreseen[2] == 0);
}

}  // namespace
}  // namespace fillnet::testing
