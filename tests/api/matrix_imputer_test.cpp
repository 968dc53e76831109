// The installed interface.
#include "include/fillnet/fillnet.hpp"
#include "tests/io/helpers.hpp"

namespace fillnet::test {
namespace {

// An amount, twice that, and a label of 10 or 30 that says whether it is large.
std::vector<double> sample_matrix() {
  std::vector<double> values;
  for (int i = 0; i < 200; ++i) values.insert(values.end(), {i / 8., i / 4., i < 80 ? 10. : 30.});
  return values;
}

TEST_CASE("a matrix gets its holes filled, and nothing else changes") {
  const std::vector<double> truth = sample_matrix();
  std::vector<double> values = truth;
  values[3 * 20 + 2] = values[3 * 150 + 1] = kHole;
  double done = 0;

  impute(values, 3,
         {.steps = 300, .threads = 1, .categories{2}, .on_progress = [&](double d) { done = d; }});

  CHECK(done == 1);
  CHECK(std::abs(values[3 * 150 + 1] - 37.5) < 2);
  values[3 * 150 + 1] = 37.5;
  CHECK(values == truth);
}

TEST_CASE("a matrix's model is saved, and draws") {
  const Scratch folder;
  MatrixImputer imputer({.steps = 20, .threads = 1, .categories{2}});
  imputer.fit(sample_matrix(), 3);
  imputer.save(folder / "model");
  MatrixImputer loaded = MatrixImputer::load(folder / "model", {.threads = 1});

  const auto drawn = [](MatrixImputer& from, int index) {
    std::vector<double> row{kHole, 7, kHole};
    from.sample(row, 3, index);
    return row;
  };
  CHECK(drawn(loaded, 0) == drawn(imputer, 0));
  CHECK(drawn(loaded, 0) != drawn(loaded, 1));
  CHECK(std::abs(drawn(loaded, 0)[2] - 20) == 10);
}

TEST_CASE("bad matrices and options are refused") {
  std::vector<double> values = sample_matrix();
  check_refusal([&] { impute(values, 7); }, {"600 values", "rows of 7"});
  check_refusal([&] { impute(values, 0); }, {"no data"});
  check_refusal([&] { impute(values, 3, {.effort = "most"}); }, {"effort", "fast, normal, best"});
  check_refusal([&] { impute(values, 3, {.steps = -1}); }, {"steps"});
  check_refusal([&] { impute(values, 3, {.categories{3}}); }, {"0 to 2"});
  MatrixImputer imputer({.method = "mean"});
  check_refusal([&] { imputer.fill(values, 3); }, {"not been fitted"});
  imputer.fit(values, 3);
  check_refusal([&] { imputer.fill(values, 2); }, {"3 columns"});
  values[0] = INFINITY;
  check_refusal([&] { imputer.fill(values, 3); }, {"finite"});
}

}  // namespace
}  // namespace fillnet::test
