#include "kernels/gaussian_fill.hpp"

#include <map>

#include "tests/kernels/cases/reference.hpp"
#include "tests/kernels/cases/trial.hpp"

namespace fillnet::testing {
namespace {

using Vector = std::vector<double>;

// Solves the equations, each of which ends in its right-hand side, by Gauss-Jordan elimination.
Vector solution_of(std::vector<Vector> equations) {
  const size_t size = equations.size();
  for (size_t pivot = 0; pivot < size; ++pivot) {
    for (size_t i = 0; i < size; ++i) {
      if (i == pivot) continue;
      const double factor = equations[i][pivot] / equations[pivot][pivot];
      for (size_t j = pivot; j <= size; ++j) equations[i][j] -= factor * equations[pivot][j];
    }
  }
  Vector solution(size);
  for (size_t i = 0; i < size; ++i) solution[i] = equations[i][size] / equations[i][i];
  return solution;
}

// The most likely Gaussian for some complete rows.
class FittedGaussian {
 public:
  explicit FittedGaussian(size_t size) : sums_(size), products_(size, Vector(size)) {}

  void add(const Vector& row, double times = 1) {
    count_ += times;
    for (size_t i = 0; i < row.size(); ++i) {
      sums_[i] += times * row[i];
      for (size_t j = 0; j < row.size(); ++j) products_[i][j] += times * row[i] * row[j];
    }
  }

  double mean(size_t i) const { return sums_[i] / count_; }
  double covariance(size_t i, size_t j) const {
    return products_[i][j] / count_ - mean(i) * mean(j);
  }

  // Of each cell, given those that are not NaN.
  Vector expectations(const Vector& row) const {
    std::vector<size_t> seen;
    for (size_t i = 0; i < row.size(); ++i) {
      if (!std::isnan(row[i])) seen.push_back(i);
    }
    std::vector<Vector> equations;
    for (const size_t i : seen) {
      Vector& equation = equations.emplace_back();
      for (const size_t j : seen) equation.push_back(covariance(i, j));
      equation.push_back(row[i] - mean(i));
    }
    const Vector weights = solution_of(std::move(equations));
    Vector result(row.size());
    for (size_t i = 0; i < row.size(); ++i) {
      result[i] = mean(i);
      for (size_t j = 0; j < seen.size(); ++j) result[i] += covariance(i, seen[j]) * weights[j];
    }
    return result;
  }

 private:
  double count_ = 0;
  Vector sums_;
  std::vector<Vector> products_;
};

// For each member, a complete table of correlated columns and the Gaussian of each group of them.
struct GaussianSample {
  GaussianSample(Trial& t, Shape shape, int size) : numbers(shape.cols), group_size(size) {
    value = [cause = t.uniform(-2, 2), loading = t.uniform(-1, 1),
             noise = t.uniform(-1, 1)](At at) {
      const double common = cause({at.member, at.row, 0}) * loading({at.member, 0, at.col});
      return at.col % 3 - at.member + common + noise(at);
    };
    for (int member = 0; member < shape.members; ++member) {
      for (int first = 0; first < numbers; first += group_size) {
        FittedGaussian& fit = fits.emplace_back(std::min(group_size, numbers - first));
        for (int row = 0; row < shape.rows; ++row) fit.add(group_in(value, {member, row, first}));
      }
    }
  }

  Vector group_in(const Values& values, At at) const {
    Vector group;
    const int first = at.col / group_size * group_size;
    for (int col = first; col < std::min(first + group_size, numbers); ++col) {
      group.push_back(values({at.member, at.row, col}));
    }
    return group;
  }

  const FittedGaussian& fit(int member, int col) const {
    return fits[member * divide_up(numbers, group_size) + col / group_size];
  }

  double mean(At at) const { return fit(at.member, at.col).mean(at.col % group_size); }

  // A short last group leaves some entries unused.
  double covariance(At at) const {
    if (at.row / group_size * group_size + at.col >= numbers) return NAN;
    return fit(at.member, at.row).covariance(at.row % group_size, at.col);
  }

  int numbers, group_size;
  Values value;
  std::vector<FittedGaussian> fits;
};

// The batch is the start of the sample. Where a hole has a target, its reference comes from a
// Gaussian that is fitted again without that row.
template <int kGroupSize, bool kTargets>
void gaussian_fill(Trial& t) {
  const auto [members, rows, cols] = t.shape();
  const int numbers = std::min(cols, 3 * kGroupSize + 2);
  const int sample_rows = rows + 3 * kMaxGroupSize;
  const GaussianSample sample(t, {members, sample_rows, numbers}, kGroupSize);
  const Shape cells{members, rows, numbers + 9};  // the categories make the stride differ
  const Array& shown = t.input(cells, Type::fp32, t.with_holes(sample.value, 0.4));
  const Array& mean =
      t.input({members, 1, numbers}, Type::fp32, [&](At at) { return sample.mean(at); });
  const Array& covariance = t.input({members, numbers, kGroupSize}, Type::fp32,
                                    [&](At at) { return sample.covariance(at); });
  const Array& filled = t.output({members, rows, numbers}, Type::fp32);
  const auto target = [&, heads = t.integers(2)](At at) -> double {
    return kTargets && std::isnan(shown(at)) && heads(at) == 1 ? sample.value(at) : NAN;
  };
  Matrix<const float> targets;
  if (kTargets) targets = t.input(cells, Type::fp32, target);

  t.run(GaussianFill{shown, mean, covariance, targets, 1.f / static_cast<float>(sample_rows),
                     filled});

  std::map<std::tuple<int, int, bool>, Vector> solved;
  const auto element = [&](At at) {
    if (!std::isnan(shown(at))) return shown(at);
    const bool left_out = !std::isnan(target(at));
    Vector& expected = solved[{row_of(cells, at), at.col / kGroupSize, left_out}];
    if (expected.empty()) {
      FittedGaussian fit = sample.fit(at.member, at.col);
      if (left_out) fit.add(sample.group_in(sample.value, at), -1);
      expected = fit.expectations(sample.group_in(std::cref(shown), at));
    }
    return expected[at.col % kGroupSize];
  };
  t.expect("filled", filled, element, {.absolute = 2e-5});
}

const Cases kGaussianCases{
    {"gaussian_fill/1+left_out", gaussian_fill<1, true>, Kind::solve, false},
    {"gaussian_fill/8+left_out", gaussian_fill<8, true>, Kind::solve},
    {"gaussian_fill/32", gaussian_fill<32, false>, Kind::solve},
    {"gaussian_fill/33", gaussian_fill<33, false>, Kind::solve, false},
    {"gaussian_fill/64+left_out", gaussian_fill<64, true>, Kind::solve},
};

}  // namespace
}  // namespace fillnet::testing
