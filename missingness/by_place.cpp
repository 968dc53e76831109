#include "missingness/by_place.hpp"

#include <stdexcept>

#include "engine/host_random.hpp"

namespace fillnet {
namespace {

// Floyd's algorithm: a uniform choice of exactly `count` cells, from as many draws.
void hide_at_random(int count, std::span<uint8_t> hidden, std::minstd_rand& generator) {
  for (size_t last = hidden.size() - count; last < hidden.size(); ++last) {
    const size_t cell = std::uniform_int_distribution<size_t>(0, last)(generator);
    hidden[hidden[cell] != 0 ? last : cell] = 1;
  }
}

}  // namespace

PlaceSimulator::PlaceSimulator(Mechanism mechanism, const Schema& schema, size_t rows)
    : mechanism_(mechanism),
      cells_(cells_of(schema)),
      image_(schema.image.value_or(ImageShape{})),
      rows_(rows) {
  if ((mechanism == Mechanism::patches || mechanism == Mechanism::square) && !schema.image) {
    throw std::runtime_error("this mechanism draws squares, so it needs images and not a table");
  }
  if (mechanism == Mechanism::patches && std::min(image_.height, image_.width) < kPatchSide) {
    throw std::runtime_error("the images are smaller than a patch of 5 x 5 pixels");
  }
}

Simulator::Range PlaceSimulator::range() const {
  // Patches overlap, and few reach a corner: it takes many times the image's area to cover it.
  if (mechanism_ == Mechanism::patches) return {0, 16. * cells_ / (kPatchSide * kPatchSide)};
  if (mechanism_ == Mechanism::square) return {0, 1. * std::min(image_.height, image_.width)};
  return {0, 1. * cells_};
}

Holes PlaceSimulator::simulate(Strength strength, Random random) {
  Holes holes(static_cast<int>(rows_), cells_);
  auto generator = host_generator(random);
  for (int i = 0; i < holes.rows; ++i) {
    const float rounding = to_uniform(static_cast<uint32_t>(generator()));
    Row row{holes[i], std::minstd_rand(generator()), strength.spares_edge};
    hide_row(static_cast<int>(strength.amount + rounding), row);
  }
  return holes;
}

int PlaceSimulator::Row::start_of_run(int length, int room) {
  const int last = std::max(room - length - (spares_edge ? 1 : 0), 0);
  return std::uniform_int_distribution(0, last)(generator);
}

void PlaceSimulator::hide_row(int count, Row& row) const {
  switch (mechanism_) {
    case Mechanism::patch:
      std::ranges::fill(row.hidden.subspan(row.start_of_run(count, cells_), count), 1);
      break;
    case Mechanism::fixed_patch:
      std::ranges::fill(row.hidden.subspan((cells_ - count) / 2, count), 1);
      break;
    case Mechanism::patches:
      for (int i = 0; i < count; ++i) paint_square(kPatchSide, 1, row);
      break;
    case Mechanism::square:
      std::ranges::fill(row.hidden, 1);
      paint_square(std::min(image_.height, image_.width) - count, 0, row);
      break;
    default: hide_at_random(count, row.hidden, row.generator);
  }
}

void PlaceSimulator::paint_square(int side, uint8_t hidden, Row& row) const {
  const int top = row.start_of_run(side, image_.height);
  const int left = row.start_of_run(side, image_.width);
  for (int y = top; y < top + side; ++y) {
    std::ranges::fill(row.hidden.subspan(y * image_.width + left, side), hidden);
  }
}

}  // namespace fillnet
