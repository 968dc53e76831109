// The table checks each draw's formula. These check that many draws have the right distribution.
#include <algorithm>

#include "engine/buffer.hpp"
#include "kernels/draw_cells.hpp"
#include "tests/devices.hpp"
#include "tests/kernels/cases/heads.hpp"

namespace fillnet::testing {
namespace {

constexpr int kDraws = 8000;

Buffer<float> in_every_row(Stream& stream, const std::vector<double>& row) {
  std::vector<float> values;
  for (int i = 0; i < kDraws; ++i) values.insert(values.end(), row.begin(), row.end());
  return {stream, {1, kDraws, static_cast<int>(row.size())}, values};
}

// The draws of each cell.
template <class Head>
std::vector<std::vector<double>> draws_from(Stream& stream, const Head& head, int cells) {
  const Buffer<float> shown(stream, {1, kDraws, cells});
  const Buffer<int> turns(stream, shown);
  stream.run(DrawCells<Head>{head, turns, 0, {1}, shown});
  const std::vector<float> values = download<float>(stream, shown);
  std::vector<std::vector<double>> draws(cells);
  for (size_t i = 0; i < values.size(); ++i) draws[i % cells].push_back(values[i]);
  return draws;
}

TEST_CASE("a table's draws follow its mixture and its softmax") {
  const std::vector<double> number{0, 1, -1, 0.5, -3, 0, 1, 4, -1, 0, -2, 0.5};
  const std::vector<double> logits{1, -2, 0, 2, -30};
  std::vector<double> row = number;
  row.insert(row.end(), logits.begin(), logits.end());
  Stream stream({Device::cpu});
  const Buffer<float> outputs = in_every_row(stream, row);
  const Buffer<float> filled = in_every_row(stream, {0.75});
  const Buffer<float> least_spreads = upload_row<float>(stream, {0.125f});
  const Buffer<int> firsts = upload_row<int>(stream, {0, kOutputsPerNumber, outputs.cols});

  auto draws = draws_from(stream, TableHead{outputs, filled, least_spreads, firsts}, 2);

  // Kolmogorov's statistic, which chance takes above 2 / sqrt(n) once in 1,500 times.
  const reference::Mixture mixture(number, 0.75, 0.125);
  std::ranges::sort(draws[0]);
  double gap = 0;
  for (int i = 0; i < kDraws; ++i) {
    gap = std::max(std::abs(mixture.share_below(draws[0][i]) - (i + 0.5) / kDraws), gap);
  }
  CHECK(gap < 2 / std::sqrt(kDraws));

  const std::vector<double> chances = reference::softmax(logits);
  for (int level = 0; level < std::ssize(chances); ++level) {
    const auto count = static_cast<double>(std::ranges::count(draws[1], level));
    CHECK(std::abs(count - kDraws * chances[level]) < 4 * std::sqrt(kDraws * chances[level]));
  }
}

TEST_CASE("a pixel's draws have about its mean and its variance") {
  Stream stream({Device::cpu});
  for (const double z : {-3., -1., 0., 2.}) {
    for (const double t : {-4., -1., 1., 6.}) {
      INFO("z = ", z, ", t = ", t);
      const Buffer<float> outputs = in_every_row(stream, {z, t});
      const std::vector<double> draws = draws_from(stream, PixelHead{outputs}, 1)[0];
      const double mean = reference::sum(kDraws, [&](int i) { return draws[i]; }) / kDraws;
      const double variance =
          reference::sum(kDraws, [&](int i) { return std::pow(draws[i] - mean, 2); }) / kDraws;

      const double wanted = reference::logistic(z);
      const double spread = std::sqrt(reference::logistic(t) * wanted * (1 - wanted));
      CHECK(std::abs(mean - wanted) < 0.025);
      CHECK(std::abs(std::sqrt(variance) - spread) < (z == 0 ? 0.015 : 0.05));
    }
  }
}

}  // namespace
}  // namespace fillnet::testing
