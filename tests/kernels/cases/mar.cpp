#include "kernels/mar.hpp"

#include <algorithm>

#include "kernels/quantiles.hpp"
#include "tests/kernels/cases/reference.hpp"
#include "tests/kernels/cases/trial.hpp"

namespace fillnet::testing {
namespace {

// Eq. 3.1.2: each row's chance of a hole.
std::vector<double> hole_chances(std::vector<double> psi, double rate) {
  const double least = std::ranges::min(psi);  // which cancels, but keeps even fp64 from underflow
  const auto rows = static_cast<int>(psi.size());
  const double total = reference::sum(rows, [&](int l) { return std::exp(least - psi[l]); });
  for (double& value : psi) value = rate * rows * std::exp(least - value) / total;
  return psi;
}

// Each cell is checked given the kernel's own earlier columns, so one near tie does not spread.
template <bool kMnar, int kLeastTerm = 0>
void mar(Trial& t) {
  const Shape shape{1, t.shape().rows, t.shape().cols};  // a column of the data is a row here
  const Array& x = t.input(shape, Type::fp32, t.uniform(kLeastTerm, kLeastTerm + 1));
  const Values unit = t.uniform(0, 1);
  const Array& numbers = t.input({1, shape.rows, 3}, Type::fp32, [&](At at) {
    const double choices[] = {unit(at), 2 * unit(at) - 1, unit(at) + kLeastTerm};
    return at.col == 1 && kLeastTerm > 0 ? 1 : choices[at.col];
  });
  const Array& mask = t.output(shape, Type::fp32);

  t.run(Mar{x, numbers, kMnar, t.random(), t.scratch({1, 1, shape.cols}),
            t.scratch(Mar::kTotalsShape), mask});

  // Eq. 3.1.3 and 3.1.5, read literally.
  const auto psi = [&](int i, int j) {
    if (kMnar) return numbers(0, j, 1) * x(0, j, i);
    return reference::sum(j, [&](int k) {
      const double s = mask.now({0, k, i});
      return numbers(0, k, 1) * s * x(0, k, i) + numbers(0, k, 2) * (1 - s);
    });
  };
  std::vector<std::vector<double>> chances(shape.rows);
#pragma omp parallel for schedule(dynamic) if (shape.cols > 10'000)  // for the benchmark
  for (int j = 0; j < shape.rows; ++j) {
    std::vector<double> column(shape.cols);
    for (int i = 0; i < shape.cols; ++i) column[i] = psi(i, j);
    chances[j] = hole_chances(column, numbers(0, j, 0));
  }
  const auto is_observed = [&](At at) -> double {
    const uint32_t word = t.word(0, (static_cast<size_t>(at.row) * shape.stride() + at.col) / 2);
    const double uniform = (at.col % 2 == 0 ? word % 65536 : word / 65536) / 65536.;
    const double margin = uniform - chances[at.row][at.col];
    return std::abs(margin) < 1e-4 ? mask.now(at) : margin > 0;
  };
  t.expect("mask", mask, is_observed, kExact);
}

void quantiles(Trial& t) {
  const Shape shape = t.shape();
  const Values whole = t.integers(shape.cols);  // with ties, and of both signs
  const Array& values =
      t.input(shape, Type::fp32, [&](At at) { return whole(at) - shape.cols / 2.; });
  const Array& bounds = t.output({shape.members, shape.rows, 2}, Type::fp32);
  const int places[] = {shape.cols / 5, shape.cols * 4 / 5};

  t.run(Quantiles{values, places[0], places[1], bounds});

  std::vector<std::vector<double>> sorted(shape.all_rows());
  for_each_element(shape,
                   [&](At at) { sorted[at.member * shape.rows + at.row].push_back(values(at)); });
  for (auto& row : sorted) std::ranges::sort(row);
  t.expect(
      "bounds", bounds,
      [&](At at) { return sorted[at.member * shape.rows + at.row][places[at.col]]; }, kExact);
}

// The literal reference is quadratic in the columns, so bench_mar does the timing.
const Cases kMarCases{
    {"mar", mar<false>, Kind::memory, false},
    {"mar/underflow", mar<false, 20>, Kind::memory, false},
    {"mar/mnar", mar<true>, Kind::memory, false},
    {"quantiles", quantiles, Kind::sort},
};

}  // namespace
}  // namespace fillnet::testing
