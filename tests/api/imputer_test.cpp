// The Imputer's own rules. They hold for any method, so most of these use the mean.
#include "api/imputer.hpp"

#include "api/assessment.hpp"
#include "api/finish.hpp"
#include "tests/io/helpers.hpp"

namespace fillnet::test {
namespace {

Imputer trained(const std::string& text, const ReadOptions& options = {}) {
  Imputer imputer("mean");
  imputer.fit(parse_dataset(text, options).frame);
  return Imputer::from_bytes(imputer.to_bytes());
}

std::string apply(Imputer& imputer, const std::string& text,
                  Rounding rounding = Rounding::like_column) {
  const Dataset dataset = parse_dataset(text, {.known = imputer.card().columns});
  return written(dataset, imputer.fill(dataset.frame, rounding));
}

std::vector<ColumnOutcome> explained(const std::string& text) {
  return trained(text).explain(parse_dataset(text, {}).frame);
}

const std::string kTraining =
    "price,size,colour,dose,seen\n" + lines(24, [](int i) {
      return fmt::format("${}.25,{},{},2.5,2021-01-{:02}", i, i % 3 == 0 ? 10 : 1,
                         i % 4 == 0 ? "red" : "blue", i + 1);
    });

TEST_CASE("fills take their column's range and look") {
  const Column price{.look{.places = 1}, .low = 0.04, .high = 9.96};
  CHECK(Finisher(price)(3.14159) == 3.1);
  CHECK(Finisher(price)(-5) == 0.1);
  CHECK(Finisher(price)(50) == 9.9);
  CHECK(Finisher(price, false)(3.14159) == 3.14159);
  CHECK(Finisher(price, false)(50) == 9.96);
  CHECK(Finisher({.low = 1, .high = 20, .choices{1, 5, 20}})(11) == 5);
  CHECK(Finisher({.role = Role::ordered, .levels{"a", "b", "c"}, .high = 2}, false)(0.7) == 1);
  CHECK(Finisher({.bounds{0, 0.5}, .low = 1, .high = 9, .choices{1, 9}})(4) == 0.5);
  CHECK(Finisher({.bounds{.low = 0}, .low = 1, .high = 9})(0.25) == 0.25);
  check_refusal([&] { Finisher{price}(kHole); }, {"not a finite number"});
}

TEST_CASE("a saved model fills one row, with its columns in any order") {
  Imputer imputer = trained(kTraining);
  CHECK(apply(imputer, "price,size,colour,dose,seen\nNA,,,,\n") ==
        "price,size,colour,dose,seen\n$11.75,1,blue,2.5,\n");
  CHECK(apply(imputer, "Colour;extra;SIZE;Price\n;x;;\nRED;;10;3,25\n") ==
        "Colour;extra;SIZE;Price\nblue;x;1;11,75\nRED;;10;3,25\n");
  CHECK(apply(imputer, "3,,green,,\n") == "3,1,green,2.5,\n");
  CHECK(apply(imputer, "price,size,colour\n1,,red\n", Rounding::none) ==
        "price,size,colour\n1,4,red\n");
}

TEST_CASE("a saved model refuses data that it does not suit") {
  Imputer imputer = trained(kTraining);
  check_refusal([&] { apply(imputer, "price,size,seen\n1,,x\n"); },
                {"'colour'", "--ignore colour"});
  check_refusal([&] { apply(imputer, "1,,3\n"); }, {"5 columns", "3"});
  check_refusal([&] { apply(imputer, "price,size,colour\ncheap,,red\n"); }, {"line 2", "cheap"});
  check_refusal([&] { apply(imputer, "price,size,colour\n-999,,red\n"); }, {"--na -999"});
  check_refusal(
      [&] {
        imputer.fill(make_frame({{"pixels"}}, {1, 2}, ImageShape{1, 2}));
      },
      {"a table", "1 x 2"});

  Imputer without = trained(kTraining, {.ignore{"colour"}});
  CHECK(apply(without, "price,size\n1,\n") == "price,size\n1,1\n");
}

TEST_CASE("a saved model refuses numbers in another unit") {
  Imputer imputer = trained("share,mass\n10%,1 kg\n20%,2 kg\n30%,3 kg\n");
  CHECK(apply(imputer, "share,mass\n,2\n") == "share,mass\n20%,2\n");
  check_refusal([&] { apply(imputer, "share,mass\n,2 lb\n"); }, {"'2 lb'", "'mass'", "'3 kg'"});
  check_refusal([&] { apply(imputer, "share,mass\n0.2,\n"); }, {"'0.2'", "'30%'"});
}

TEST_CASE("a saved model remembers markers, and NA as a category") {
  Imputer imputer =
      trained("n,m,country\n1,-9,NA\n,2,NA\n3,skip,ZA\n5,4,NA\n", {.na{"-9"}, .keep{"skip"}});
  CHECK(apply(imputer, "n,m,country\n-9,skip,NA\n1,2,\n") == "n,m,country\n3,skip,NA\n1,2,NA\n");
}

TEST_CASE("a frame made by a program") {
  const Frame frame =
      make_frame({{"x"}, {"kind", Role::category, {"a", "A"}}}, {1.5, 1, kHole, 0, 4, 1, 5, kHole});
  Imputer imputer("mean");
  check_refusal([&] { imputer.fill(frame); }, {"not been fitted"});
  imputer.fit(frame);
  CHECK(imputer.fill(frame, Rounding::none).data.values ==
        std::vector<double>{1.5, 1, 3.5, 0, 4, 1, 5, 1});
  check_refusal([] { make_frame({{"kind", Role::category, {"a"}}}, {1}); }, {"kind", "categories"});
}

TEST_CASE("a table with nothing to learn needs no model") {
  Imputer imputer = trained("dose,unasked,who\n2.5,,x\n,,x\n2.5,,\n");
  CHECK(apply(imputer, "dose,unasked,who\nNA,,\n") == "dose,unasked,who\n2.5,,x\n");
}

TEST_CASE("errors are those of the fills as written, beside the mean's and the mode's") {
  const Frame frame = parse_dataset("n,c\n0,a\n10,a\n20,b\n", {}).frame;
  ModelCard card{.columns = frame.columns, .errors{{}, {}}};
  record_errors(
      {{0, 0, 9, 0.01}, {0, 10, 10, kHole}, {0, 20, 99, 1}, {1, 1, 1, kHole}, {1, 0, 0, kHole}}, {},
      frame.data, Binding(card, frame), card);
  CHECK(card.errors[0].model == doctest::Approx(std::sqrt(100.0 / 3)));
  CHECK(card.errors[0].baseline == doctest::Approx(std::sqrt(200.0 / 3)));
  CHECK(card.errors[1].model == 0);
  CHECK(card.errors[1].baseline == 0.5);
  CHECK(card.quantile_counts.front() == 1);
  CHECK(card.quantile_counts.back() == 1);
}

TEST_CASE("the errors of tiny numbers are not zero") {
  CHECK(explained("p\n1e-300\n3e-300\n")[0].error.baseline * 1e300 == doctest::Approx(1));
}

TEST_CASE("an error from a few cells is not shown") {
  const auto shown = [](int cells) {
    return outcome_table({{"x", Role::number, 1, 0, {cells, 0.5, 2}}}, "filled")[1][3];
  };
  CHECK(shown(4) == "not measured");
  CHECK(shown(5) == "± 0.50");
}

TEST_CASE("every hole that is left has a reason") {
  const auto outcomes = explained(kTraining + "$1.00,1,red,2.5,\n");
  CHECK(contains(outcomes[4].remark, "1 hole left: dates"));
}

TEST_CASE("fills where a column was never observed are counted") {
  const auto outcomes =
      explained("age,stage,garage,built\n" + lines(200, [](int i) {
                  const bool has_garage = i % 5 != 0;
                  return fmt::format(
                      "{},{},{},{}", i / 4, i < 40 || i == 99 ? "" : std::to_string(i % 7),
                      has_garage ? "yes" : "no", has_garage ? std::to_string(1900 + i % 13) : "");
                }));
  CHECK(outcomes[1].extrapolated == 40);
  CHECK(contains(outcomes[1].remark, "age is 9 or less"));
  CHECK(outcomes[3].extrapolated == 40);
  CHECK(contains(outcomes[3].remark, "not applicable: 100% of the holes are where garage is 'no'"));
}

TEST_CASE("pixels that no training image shows are filled from their neighbours") {
  // One image of 7 x 9 in two channels, with a gap of 5 x 5.
  std::vector<double> whole;
  std::vector<double> holed;
  for (int cell = 0; cell < 7 * 9 * 2; ++cell) {
    const int y = cell / 18;
    const int x = cell / 2 % 9;
    whole.push_back(x == 8 ? 255 : 10 + 50 * (cell % 2));
    holed.push_back(y >= 1 && y <= 5 && x >= 1 && x <= 5 ? kHole : whole.back());
  }
  const Frame frame = make_frame({{"pixels"}}, holed, ImageShape{7, 9, 2});
  Imputer fitted("mean");
  fitted.fit(frame);
  Imputer imputer = Imputer::from_bytes(fitted.to_bytes());
  CHECK(imputer.fill(frame).data.values == whole);
  CHECK(contains(imputer.explain(frame)[0].remark, "50 fills where no training image"));
}

TEST_CASE("random holes are no extrapolations") {
  std::mt19937 random(1);
  for (const unsigned percent_missing : {5, 50, 90}) {
    Data data{{{0, 0, 0, 4, 30}}};
    for (int cell = 0; cell < 5 * 500; ++cell) {
      const int levels = data.schema.levels[cell % 5];
      const auto value = static_cast<double>(random() % (levels > 0 ? levels : 1000));
      data.values.push_back(random() % 100 < percent_missing ? kHole : value);
    }
    CHECK(find_blind_spots(data).empty());
  }
}

TEST_CASE("a frame of very many rows is dealt into shares, and all of them count") {
  constexpr int kRows = 1'000'001;
  std::vector<double> values(kRows, 1);
  values[1] = kHole;
  values[kRows - 2] = values[kRows - 3] = 500'001;
  const Frame frame = make_frame({{"x"}}, values);
  Imputer imputer("mean");
  imputer.fit(frame);
  CHECK(imputer.card().rows == kRows);
  CHECK(imputer.fill(slice_rows(frame, 1, 2), Rounding::none).data[0][0] == 2);
}

}  // namespace
}  // namespace fillnet::test
