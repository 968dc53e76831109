// The mixture method's U-Net, on whole images and on tiles.
#include "models/mixture/picture.hpp"
#include "tests/devices.hpp"
#include "tests/models/mixture.hpp"

namespace fillnet::testing {
namespace {

// Slanted waves from 0 to 1, with another phase in each image and channel.
Data wave_images(int images, ImageShape shape, double wavelength) {
  const int cells = shape.values();
  return table_of(images, {std::vector<int>(cells), shape}, [=](Dice& dice) {
    const double phase = 7 * dice.uniform();
    Row row;
    for (int cell = 0; cell < cells; ++cell) {
      const int y = cell / shape.channels / shape.width;
      const int x = cell / shape.channels % shape.width;
      row.push_back(0.5 +
                    std::sin(2 * M_PI * (x + y) / wavelength + phase + cell % shape.channels) / 2);
    }
    return row;
  });
}

// The mean's is 0.35.
double error_at_holes(const Imputation& run, const Data& filled) {
  double squares = 0;
  for (size_t i = 0; i < filled.values.size(); ++i)
    squares += std::pow(filled.values[i] - run.truth.values[i], 2);
  return std::sqrt(squares / static_cast<double>(std::ranges::count_if(run.holes.values, is_hole)));
}

Data filled_by_copy(const Imputation& run, const DeviceOptions& options, Data data) {
  const auto copy = make_model("mixture", data.schema, options);
  copy->load(run.model->save());
  copy->fill(data);
  return data;
}

TEST_CASE("mixture: images get the U-Net, which fills, draws and is saved") {
  const Data truth = wave_images(100, {13, 15, 2}, 12);
  const Imputation run(truth, with_random_holes(truth, 0.5),
                       {.effort = Effort::fast, .steps = 200, .batch = 8});
  CHECK(error_at_holes(run, run.filled) < 0.07);
  CHECK(error_at_holes(run, run.drawn(0)) < 0.2);
  CHECK(run.drawn(0).values != run.drawn(1).values);
  CHECK(filled_by_copy(run, kOneThread, run.holes).values == run.filled.values);

  const Data alone =
      filled_by_copy(run, kOneThread, {truth.schema, {run.holes[7].begin(), run.holes[7].end()}});
  CHECK(std::ranges::equal(alone.values, run.filled[7]));

  Tensors damaged = run.model->save();
  REQUIRE(damaged.erase("network.unet.5.weights") == 1);
  CHECK_THROWS_AS(make_model("mixture", truth.schema, kOneThread)->load(damaged),
                  std::runtime_error);
}

TEST_CASE("mixture: the U-Net draws a colour pixel's channels together") {
  const Data truth = table_of(50, {std::vector<int>(48), ImageShape{4, 4, 3}}, [](Dice& dice) {
    Row greys;
    for (int pixel = 0; pixel < 16; ++pixel) greys.insert(greys.end(), 3, dice.uniform());
    return greys;
  });
  const Data holes = with_holes(truth, [](int row, int col) { return (row + col / 3) % 3 == 0; });
  const Imputation run(truth, holes,
                       {.steps = 50, .batch = 16, .hidden = {16}, .network = Architecture::conv});
  const Data drawn = run.drawn(0);
  Data greyed = drawn;
  for (size_t i = 0; i < drawn.values.size(); ++i) greyed.values[i] = drawn.values[i - i % 3];
  CHECK(distance(drawn.values, greyed.values) < 0.25 * distance(drawn.values, run.filled.values));
}

TEST_CASE("mixture: the settings choose between the two networks") {
  const auto has_unet = [](const Data& truth, Architecture network, std::vector<int> hidden = {}) {
    const Settings settings{
        .steps = 1, .batch = 2, .hidden = std::move(hidden), .network = network};
    return Imputation(truth, with_random_holes(truth, 0.2), settings)
        .model->save()
        .contains("network.unet.0.weights");
  };
  const Data images = wave_images(4, {12, 12}, 12), tiny = wave_images(4, {3, 2}, 12);
  CHECK_FALSE(has_unet(images, Architecture::mlp));
  CHECK_FALSE(has_unet(images, Architecture::automatic, {16}));
  CHECK(has_unet(images, Architecture::conv, {16}));
  CHECK_FALSE(has_unet(tiny, Architecture::automatic));
  CHECK(has_unet(tiny, Architecture::conv));
  CHECK_THROWS_AS(has_unet(noisy_copies(50, 3, 1), Architecture::conv), std::runtime_error);
}

TEST_CASE("mixture: one image teaches it through crops, and a large hole is filled in stages") {
  constexpr int kWidth = 101;
  const Data truth = wave_images(1, {60, kWidth}, 120);
  const Data holes = with_holes(truth, [](int, int col) {
    const bool in_square = std::abs(col / kWidth - 30) < 12 && std::abs(col % kWidth - 40) < 12;
    return in_square || col % 7 == 0;
  });
  const Imputation run(truth, holes, {.effort = Effort::fast, .steps = 150, .batch = 4});
  CHECK(run.model->fills_unseen_pixels());
  CHECK(error_at_holes(run, run.filled) < 0.07);
  CHECK(run.drawn(0).values != run.drawn(1).values);
  CHECK(filled_by_copy(run, kOneThread, holes).values == run.filled.values);

  const Data blank = with_holes(truth, [](int, int) { return true; });
  check_is_completion(blank, filled_by_copy(run, kOneThread, blank));
}

TEST_CASE("mixture: images with holes are cropped and resized") {
  using namespace mixture;
  constexpr ImageShape kShape{2, 5};
  const Row image{1, 3, kHole, kHole, kHole, 8, kHole, kHole, kHole, kHole};
  CHECK(holes_beyond(1, image, kShape) == std::vector{3, 4, 8, 9});
  const Row half = shrink(image, kShape);
  CHECK((half.size() == 3 && half[0] == 4 && is_hole(half[1]) && is_hole(half[2])));
  CHECK(enlarged_at(6, Row{0, 4, 8}, kShape) == 1);
  CHECK(enlarged_at(4, Row{0, 4, 8}, kShape) == 7);

  Row tile(6);
  cut(image, kShape, {.upside_down = true, .mirrored = true}, tile, {3, 2});
  CHECK((is_hole(tile[0]) && is_hole(tile[2]) && tile[3] == 8 && tile[4] == 3 && tile[5] == 1));
}

TEST_CASE("gpu: the mixture's U-Net trains as it does on the CPU" * on_gpu()) {
  const Data holes = with_random_holes(wave_images(4, {5, 4, 2}, 6), 0.3);
  const auto weights_on = [&](Device device) {
    const auto model = make_model("mixture", holes.schema, {device, Precision::fp32, 1});
    model->fit(holes, {.steps = 3, .batch = 4, .hidden = {16, 16}, .network = Architecture::conv},
               {});
    const Tensors tensors = model->save();
    return floats(tensors, "network.unet.0.weights", {1, 64, 16});
  };
  CHECK(distance(weights_on(Device::cuda), weights_on(Device::cpu)) < 1e-2);
}

}  // namespace
}  // namespace fillnet::testing
