#include <algorithm>

#include "kernels/draw_cells.hpp"
#include "tests/kernels/cases/heads.hpp"
#include "tests/kernels/cases/trial.hpp"

namespace fillnet::testing {
namespace {

// A batch of outputs for a table in which this share of the columns are numbers.
struct TableOutputs {
  static constexpr int kMostCells = 160;  // a cell has many outputs

  TableOutputs(Trial& t, double share)
      : cells{t.shape().members, t.shape().rows, std::min(t.shape().cols, kMostCells)},
        numbers(static_cast<int>(std::ceil(share * cells.cols))),
        firsts(first_outputs()),
        outputs(
            t.input({cells.members, cells.rows, firsts.back()}, Type::fp32,
                    [this, any = t.uniform(-2, 2)](At at) { return offset(at.col) + any(at); })),
        filled(t.input({cells.members, cells.rows, std::max(numbers, 1)}, Type::fp32,
                       t.uniform(-2, 2))),
        least_spreads(t.input({1, 1, filled.cols}, Type::fp32, t.uniform(0.03, 0.3))),
        head{outputs, filled, least_spreads,
             t.input({1, 1, cells.cols + 1}, Type::int32,
                     [this](At at) { return firsts[at.col]; })} {
    head.filled.cols = numbers;
  }

  int width(int cell) const { return cell < numbers ? kOutputsPerNumber : 1 + (cell + 2) % 6; }

  std::vector<int> first_outputs() const {
    std::vector<int> result{0};
    for (int cell = 0; cell < cells.cols; ++cell) result.push_back(result.back() + width(cell));
    return result;
  }

  // Logits are far enough from zero to overflow a plain fp32 exp.
  double offset(int output) const {
    return output >= firsts[numbers] || output % kOutputsPerNumber < kGaussians ? 90 : 0;
  }

  At cell_of(At output) const {
    const auto after = std::ranges::upper_bound(firsts, output.col);
    return {output.member, output.row, static_cast<int>(after - firsts.begin()) - 1};
  }

  std::vector<double> of(At cell) const {
    std::vector<double> own(width(cell.col));
    for (int i = 0; i < std::ssize(own); ++i)
      own[i] = outputs(cell.member, cell.row, firsts[cell.col] + i);
    return own;
  }

  reference::Mixture mixture(At cell, const std::vector<double>& own) const {
    return {own, filled(cell), least_spreads(0, 0, cell.col)};
  }

  Shape cells;
  int numbers;
  std::vector<int> firsts;
  const Array& outputs;
  const Array& filled;
  const Array& least_spreads;
  TableHead head;
};

// The loss of one cell that has a target.
struct CellLoss {
  double at(const std::vector<double>& own, const LossWeights& weights) const {
    if (cell.col >= in.numbers) {
      return -weights.category * std::log(reference::softmax(own)[static_cast<int>(target)]);
    }
    const reference::Mixture mixture = in.mixture(cell, own);
    const double error = mixture.mean() - target;
    return -weights.likelihood * std::log(mixture.density(target)) +
           weights.squared_error * error * error + weights.absolute_error * std::abs(error);
  }

  double slope(int output, const LossWeights& weights) const {
    std::vector<double> own = in.of(cell);
    const auto moved = [&](double x) {
      own[output] = x;
      return at(own, weights);
    };
    return reference::derivative(moved, own[output]);
  }

  // The likelihood's part is scaled down until none of a number's gradients is above the limit.
  std::vector<double> gradients(LossWeights weights) const {
    std::vector<double> result(in.width(cell.col));
    double largest = weights.most_gradient;
    for (int i = 0; i < std::ssize(result); ++i)
      largest = std::max(largest, std::abs(slope(i, {})));
    weights.likelihood *= static_cast<float>(weights.most_gradient / largest);
    for (int i = 0; i < std::ssize(result); ++i) result[i] = slope(i, weights);
    return result;
  }

  const TableOutputs& in;
  At cell;
  double target;
};

void table_loss(Trial& t, double share_of_numbers, LossWeights weights) {
  const TableOutputs in(t, share_of_numbers);
  const int rows = in.cells.rows;
  const auto value = [&, any = t.uniform(0, 1)](At at) {
    return at.col < in.numbers ? 4 * any(at) - 2 : std::floor(any(at) * in.width(at.col));
  };
  const Array& targets = t.input(in.cells, Type::fp32, t.with_holes(value, 0.75));
  const Array& gradients = t.output(in.outputs, Type::operand);
  const Array& sums = t.updated({1, 1, in.cells.all_rows()}, Type::fp32, t.uniform(0, 1));

  t.run(TableLoss{in.head, targets, weights, gradients, sums});

  std::pair<int, int> last_cell{-1, -1};  // a cell's outputs are checked one after another
  std::vector<double> slopes;
  const auto gradient = [&](At at) -> double {
    const At cell = in.cell_of(at);
    if (std::isnan(targets(cell))) return 0;
    if (const std::pair place{row_of(in.cells, cell), cell.col}; place != last_cell) {
      last_cell = place;
      slopes = CellLoss{in, cell, targets(cell)}.gradients(weights);
    }
    return slopes[at.col - in.firsts[cell.col]] / rows;
  };
  t.expect("gradients", gradients, gradient, {.absolute = 1e-4 / rows, .relative = 1e-4});

  const auto sum = [&](At at) {
    return sums(at) + reference::sum(in.cells.cols, [&](int col) {
             const At cell{at.col / rows, at.col % rows, col};
             if (std::isnan(targets(cell))) return 0.;
             return CellLoss{in, cell, targets(cell)}.at(in.of(cell), weights) / rows;
           });
  };
  t.expect("row_losses", sums, sum, {.absolute = 1e-5});
}

void draw_table_cells(Trial& t, double share_of_numbers, bool limited = false) {
  constexpr int kRound = 2;
  const TableOutputs in(t, share_of_numbers);
  const Array& turns = t.input(in.cells, Type::int32, t.integers(4));
  const Array& shown = t.updated(in.cells, Type::fp32, t.with_holes(t.uniform(-1, 1), 0.5));

  // Short enough to turn back many draws.
  const Array& reaches = t.input({1, 1, in.filled.cols}, Type::fp32, t.uniform(0.5, 2));
  TableHead head = in.head;
  if (limited) head.reaches = reaches;

  t.run(DrawCells<TableHead>{head, turns, kRound, t.random(), shown});

  const auto cell = [&](At at) -> double {
    if (turns(at) != kRound) return shown(at);
    const size_t first = 2 * (static_cast<size_t>(at.row) * shown.stride() + at.col);
    const uint32_t which = t.word(at.member, first);
    if (at.col >= in.numbers) return reference::pick(reference::softmax(in.of(at)), which);
    const reference::Mixture mixture = in.mixture(at, in.of(at));
    const auto from = [&](auto k) {
      return mixture.centres[k] +
             mixture.spreads[k] * reference::normal(t.word(at.member, first + 1));
    };
    const double picked = from(reference::pick(mixture.weights, which));
    for (int k = 0; k < kGaussians; ++k) {
      const double distance = std::abs(picked - mixture.centres[k]) / mixture.spreads[k];
      if (!limited || (mixture.weights[k] >= 0.1 && distance <= reaches(0, 0, at.col)))
        return picked;
    }
    return from(std::ranges::max_element(mixture.weights) - mixture.weights.begin());
  };
  t.expect("shown", shown, cell, {.absolute = 1e-5, .holes = true});
}

constexpr LossWeights kAllLosses{
    .likelihood = 0.5f, .squared_error = 0.3f, .absolute_error = 0.2f, .category = 0.7f};

const Cases kTableHeadCases{
    {"table_loss/mixed", [](Trial& t) { table_loss(t, 0.6, kAllLosses); }},
    {"table_loss/numbers+clipped",
     [](Trial& t) { table_loss(t, 1, {.squared_error = 0.3f, .most_gradient = 0.5f}); },
     Kind::memory, false},
    {"table_loss/categories", [](Trial& t) { table_loss(t, 0, {}); }, Kind::memory, false},
    {"draw_cells/mixed", [](Trial& t) { draw_table_cells(t, 0.6); }},
    {"draw_cells/within_reach", [](Trial& t) { draw_table_cells(t, 1, true); }, Kind::memory,
     false},
    {"draw_cells/categories", [](Trial& t) { draw_table_cells(t, 0); }, Kind::memory, false},
};

}  // namespace
}  // namespace fillnet::testing
