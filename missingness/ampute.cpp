#include "missingness/ampute.hpp"

#include <fmt/format.h>

#include <numeric>
#include <stdexcept>

#include "engine/host_random.hpp"
#include "missingness/simulator.hpp"

namespace fillnet {
namespace {

constexpr double kTolerance = 0.02;
constexpr double kCloseEnough = 0.001;
constexpr int kMostTries = 40;

std::vector<int> choose_rows(int rows, double share, Random random) {
  std::vector<int> all(rows);
  std::iota(all.begin(), all.end(), 0);
  std::vector<int> chosen;
  std::ranges::sample(all, std::back_inserter(chosen), std::max(std::lround(share * rows), 1L),
                      host_generator(random));
  return chosen;
}

// 1 for each cell that has a value to lose.
Holes observed_cells(const Data& data, std::span<const int> rows) {
  const size_t channels = channels_of(data.schema);
  Holes observed(static_cast<int>(rows.size()), cells_of(data.schema));
  for (int i = 0; i < observed.rows; ++i) {
    for (int j = 0; j < observed.cols; ++j) {
      const auto cell = data[rows[i]].subspan(j * channels, channels);
      observed[i][j] = std::ranges::all_of(cell, is_hole) ? 0 : 1;
    }
  }
  return observed;
}

struct Try {
  double amount;
  double rate;
};

// The try whose rate came nearest. Steps of false position, which settle a straight line at once,
// take turns with halvings, which settle anything.
template <class RateAt>
Try line_search(Simulator::Range range, double rate, RateAt rate_at) {
  Try low{range.low, rate_at(range.low)};
  Try high{range.high, rate_at(range.high)};
  const auto miss = [&](const Try& a) { return std::abs(a.rate - rate); };
  Try best = std::ranges::min(low, high, {}, miss);
  for (int i = 0; i < kMostTries && low.rate < rate && rate < high.rate; ++i) {
    if (miss(best) <= kCloseEnough * std::min(10 * rate, 1.)) break;
    const double part = i % 2 == 0 ? (rate - low.rate) / (high.rate - low.rate) : 0.5;
    const double amount = std::lerp(low.amount, high.amount, part);
    const Try middle{amount, rate_at(amount)};
    (middle.rate < rate ? low : high) = middle;
    best = std::ranges::min(best, middle, {}, miss);
  }
  return best;
}

}  // namespace

double ampute(Data& data, const Amputation& wanted, const DeviceOptions& device) {
  if (!(wanted.rate >= 0 && wanted.rate <= 1 && wanted.rows > 0 && wanted.rows <= 1)) {
    throw std::runtime_error("the rate and the share of rows must be between 0 and 1");
  }
  const Random random{wanted.seed};
  const std::vector<int> rows = choose_rows(data.rows(), wanted.rows, random.fork("rows"));
  const Holes observed = observed_cells(data, rows);
  const auto cells = static_cast<double>(std::ranges::count(observed.hidden, 1));
  if (cells == 0) throw std::runtime_error("there is no observed cell to hide");

  constexpr double kFlopsPerCell = 1000;  // over the whole search
  Stream stream(device, kFlopsPerCell * cells);
  const auto simulator = make_simulator(stream, wanted.mechanism, data, rows, random.fork("rule"));
  const auto simulate = [&](double amount) {
    return simulator->simulate({amount}, random.fork("holes"));
  };
  const Try best = line_search(simulator->range(), wanted.rate, [&](double amount) {
    const Holes holes = simulate(amount);
    const int64_t lost = std::transform_reduce(holes.hidden.begin(), holes.hidden.end(),
                                               observed.hidden.begin(), int64_t{0});
    return static_cast<double>(lost) / cells;
  });

  if (std::abs(best.rate - wanted.rate) > std::max(kTolerance, 1 / cells)) {
    throw std::runtime_error(
        fmt::format("this mechanism cannot hide {:g} of the cells here: the nearest rate is {:.2f}",
                    wanted.rate, best.rate));
  }
  hide(simulate(best.amount), rows, data);
  return best.rate;
}

}  // namespace fillnet
