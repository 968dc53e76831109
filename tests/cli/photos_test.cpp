// fillnet impute on a folder of colour PNGs.
#include "io/png.hpp"
#include "tests/cli/shell.hpp"

namespace fillnet::test {
namespace {

// Smooth waves of colour. The transparent pixels are black: a scratch, and some scattered ones.
// Others are half transparent, which makes no hole.
Picture waves(int side, int phase, bool with_holes) {
  Picture picture{{side, side + 3, 4}};
  for (int y = 0; y < side; ++y) {
    for (int x = 0; x < side + 3; ++x) {
      const bool hole = with_holes && (x == y || (7 * x + 13 * y + phase) % 11 == 0);
      for (int c = 0; c < 3; ++c) {
        const double value = 128 + 100 * std::sin((x + 2 * y) / 9. + 2 * c + phase);
        picture.samples.push_back(hole ? 0 : std::lround(value));
      }
      picture.samples.push_back(hole ? 0 : x % 5 == 0 ? 128 : 255);
    }
  }
  return picture;
}

void check_folder(int images, int side) {
  const Shell shell;
  std::filesystem::create_directory(shell / "in");
  for (int i = 0; i < images; ++i)
    write_png(shell / fmt::format("in/{}.png", i), waves(side, i, true));
  const Result result =
      shell.succeeds("fillnet impute in -o out --effort fast --steps 120 --batch 4");
  CHECK(contains(result.err, "training on"));
  CHECK(contains(result.err, "pixels nearby") == (side < 48));  // the scratch, which all have

  double squares = 0;
  int holes = 0;
  int faults = 0;
  for (int i = 0; i < images; ++i) {
    const Picture given = waves(side, i, true), truth = waves(side, i, false);
    const Picture filled = decode_png(shell.read(fmt::format("out/{}.png", i)));
    REQUIRE(filled.shape == given.shape);
    for (size_t at = 0; at < given.samples.size(); ++at) {
      if (given.samples[at | 3] > 0) {
        faults += filled.samples[at] == given.samples[at] ? 0 : 1;
      } else if (at % 4 == 3) {
        faults += filled.samples[at] == 255 ? 0 : 1;
      } else {
        squares += std::pow(filled.samples[at] - truth.samples[at], 2);
        ++holes;
      }
    }
  }
  CHECK(faults == 0);
  CHECK(std::sqrt(squares / holes) < 20);  // grey's is 71
}

TEST_CASE("the transparent pixels of colour PNGs are filled, and no other changes") {
  check_folder(1, 70);
  check_folder(40, 13);
}

TEST_CASE("a method that takes images whole refuses large photographs") {
  const Shell shell;
  write_png(shell / "large.png", waves(600, 0, true));
  shell.fails("fillnet train large.png -o model --method dae", 1, "--method mixture");
}

}  // namespace
}  // namespace fillnet::test
