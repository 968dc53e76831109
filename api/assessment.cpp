#include "api/assessment.hpp"

#include "api/finish.hpp"
#include "api/steady_errors.hpp"
#include "io/text.hpp"
#include "missingness/columns.hpp"

namespace fillnet {
namespace {

// Holes that lie this much within one category are probably there by design.
constexpr double kNotApplicableShare = 0.9;

class ErrorSum {
 public:
  explicit ErrorSum(const Column& column)
      : counts_misses_(has_levels(column.role)),
        unit_(column.high > column.low ? column.high - column.low : 1) {}

  void add(double guess, double truth) {
    const double error = (guess - truth) / unit_;
    sum_ += counts_misses_ ? static_cast<double>(std::abs(guess - truth) >= 0.5) : error * error;
    ++cells_;
  }
  int cells() const { return cells_; }
  double error() const {
    const double mean = sum_ / std::max(cells_, 1);
    return counts_misses_ ? mean : unit_ * std::sqrt(mean);
  }

 private:
  bool counts_misses_;
  double unit_;  // in which the squares of tiny numbers do not vanish
  double sum_ = 0;
  int cells_ = 0;
};

// Each column's mean or mode. The model sees an ordered category as a number.
std::vector<double> typical_values(const Data& data, const Binding& binding,
                                   const ModelCard& card) {
  std::vector<double> typical = TypicalValues(data.schema).add(data).take();
  for (int m = 0; m < data.columns(); ++m) {
    const Column& column = card.columns[binding.link(m).k];
    if (column.role != Role::ordered) continue;
    std::vector<int> counts(column.levels.size());
    for (int i = 0; i < data.rows(); ++i) {
      if (!is_hole(data[i][m])) ++counts[static_cast<size_t>(data[i][m])];
    }
    typical[m] = static_cast<double>(std::ranges::max_element(counts) - counts.begin());
  }
  return typical;
}

std::string reason_left(Role role) {
  switch (role) {
    case Role::empty: return "the column has no value to learn from";
    case Role::ignored: return "the column is ignored";
    case Role::identifier:
      return "identifiers cannot be guessed (--number or --category if it is none)";
    case Role::date: return "dates and times are not filled";
    default: return "free text is not filled (--category if it is a category)";
  }
}

std::string describe_rows(const BlindSpot& spot, const ModelCard& card, const Binding& binding) {
  const int k = binding.link(spot.by).k;
  const Column& by = card.columns[k];
  const bool is_low_end = spot.low < by.low;
  const double edge = std::clamp(is_low_end ? spot.high : spot.low, by.low, by.high);
  const bool is_one_value = spot.low == spot.high || edge == (is_low_end ? by.low : by.high);
  return fmt::format("{} is {}{}", label(card.columns, k),
                     by.levels.empty() ? printable(format_number(edge, by.look))
                                       : in_quotes(by.levels[static_cast<size_t>(edge)]),
                     is_one_value ? ""
                     : is_low_end ? " or less"
                                  : " or more");
}

// `spots` are the column's own, largest first.
std::string describe_doubt(size_t fills, const std::vector<BlindSpot>& spots, const ModelCard& card,
                           const Binding& binding) {
  const std::string count =
      fills == 1 ? "1 fill is an extrapolation" : with_commas(fills) + " fills are extrapolations";
  const auto by_design = std::ranges::find_if(spots, [](const BlindSpot& spot) {
    return spot.low == spot.high && spot.share >= kNotApplicableShare;
  });
  if (by_design == spots.end()) {
    return fmt::format("{}: it was never observed in rows like theirs, such as where {}", count,
                       describe_rows(spots[0], card, binding));
  }
  return fmt::format(
      "{}, and probably not applicable: {} of the holes are where {}. To leave them, "
      "name their marker with --keep COL=TEXT",
      count, percent(by_design->share), describe_rows(*by_design, card, binding));
}

// For each column that the model sees.
std::vector<std::vector<BlindSpot>> spots_by_column(const ModelCard& card, const Binding& binding) {
  std::vector<std::vector<BlindSpot>> spots(binding.schema().columns());
  for (const BlindSpot& spot : card.blind_spots) spots[spot.column].push_back(spot);
  return spots;
}

void describe_doubts(const ModelCard& card, const Binding& binding, const Frame& frame,
                     std::vector<ColumnOutcome>& outcomes) {
  if (card.image && outcomes[0].extrapolated > 0) {
    outcomes[0].remark = fmt::format(
        "{} where no training image has a value, so taken from the pixels nearby. The expected "
        "error does not cover them",
        counted(outcomes[0].extrapolated, "fill"));
    return;
  }
  const auto spots = spots_by_column(card, binding);
  for (int m = 0; m < std::ssize(spots); ++m) {
    if (binding.link(m).j < 0 || spots[m].empty()) continue;
    ColumnOutcome& outcome = outcomes[frame.column_of(binding.link(m).j)];
    if (outcome.extrapolated == 0) continue;
    outcome.remark = describe_doubt(outcome.extrapolated, spots[m], card, binding);
  }
}

}  // namespace

std::vector<int> unseen_holes(const ModelCard& card, const Frame& frame, int row) {
  std::vector<int> cells = card.unseen_pixels;
  std::erase_if(cells, [&](int cell) { return !frame.has_hole(row, cell); });
  return cells;
}

void record_errors(std::vector<HeldOutCell> cells, std::span<const double> foreseen,
                   const Data& trained_on, const Binding& binding, ModelCard& card) {
  const std::vector<double> typical = typical_values(trained_on, binding, card);
  const std::vector<Finisher> finishers(card.columns.begin(), card.columns.end());
  std::vector<ErrorSum> model(card.columns.begin(), card.columns.end());
  std::vector<ErrorSum> baseline = model;
  const auto is_steadied = [&](int k) { return !card.image && !has_levels(card.columns[k].role); };
  for (HeldOutCell& cell : cells) {
    const int k = binding.link(cell.column).k;
    cell.guess = finishers[k](cell.guess);
    model[k].add(cell.guess, cell.truth);
    if (!is_steadied(k)) baseline[k].add(typical[cell.column], cell.truth);
    if (std::isnan(cell.quantile)) continue;
    const auto bins = static_cast<double>(card.quantile_counts.size());
    ++card.quantile_counts[static_cast<size_t>(std::clamp(cell.quantile * bins, 0.0, bins - 1))];
  }
  // A steadied error speaks for all the observed cells, and so must its baseline. They also tell
  // the baseline's error where nothing was held out.
  const int rows = trained_on.rows();
  for (int i = 0; i < rows; ++i) {
    for (int m = 0; m < trained_on.columns(); ++m) {
      const int k = binding.link(m).k;
      const double truth = trained_on[i][m];
      if ((is_steadied(k) || model[k].cells() == 0) && !is_hole(truth))
        baseline[k].add(typical[m], truth);
    }
  }
  for (size_t k = 0; k < card.columns.size(); ++k) {
    card.errors[k] = {model[k].cells(), model[k].error(), baseline[k].error()};
  }
  if (card.image || cells.empty()) return;
  const std::vector<double> steady = steady_errors(cells, trained_on, foreseen);
  for (int m = 0; m < trained_on.columns(); ++m) {
    const int k = binding.link(m).k;
    if (is_steadied(k) && std::isfinite(steady[m])) card.errors[k].model = steady[m];
  }
}

std::vector<size_t> count_extrapolations(const ModelCard& card, const Frame& frame) {
  std::vector<size_t> counts(frame.columns.size());
  if (!can_extrapolate(card)) return counts;
  const Binding binding(card, frame);
  if (card.image) {
    if (binding.position(0) < 0 || !is_filled(card.columns[0].role)) return counts;
    for (int i = 0; i < frame.rows(); ++i) counts[0] += unseen_holes(card, frame, i).size();
    return counts;
  }
  const auto spots = spots_by_column(card, binding);
  binding.for_each_chunk(frame, [&](const std::vector<int>& rows, Data& chunk) {
    for (int r = 0; r < chunk.rows(); ++r) {
      for (int m = 0; m < chunk.columns(); ++m) {
        const int j = binding.link(m).j;
        const auto covers = [&](const BlindSpot& spot) { return spot.covers(chunk[r]); };
        if (j >= 0 && frame.has_hole(rows[r], j) && std::ranges::any_of(spots[m], covers)) {
          ++counts[j];
        }
      }
    }
  });
  return counts;
}

std::vector<ColumnOutcome> explain_columns(const ModelCard& card, const Frame& frame,
                                           const std::vector<size_t>& holes,
                                           const std::vector<size_t>& extrapolated) {
  const Binding binding(card, frame);
  std::vector<ColumnOutcome> outcomes;
  for (size_t j = 0; j < frame.columns.size(); ++j) {
    outcomes.push_back({label(frame.columns, j), Role::ignored, holes[j], extrapolated[j]});
  }
  for (size_t k = 0; k < card.columns.size(); ++k) {
    if (binding.position(k) < 0) continue;
    outcomes[binding.position(k)].role = card.columns[k].role;
    outcomes[binding.position(k)].error = card.errors[k];
  }
  for (ColumnOutcome& outcome : outcomes) {
    if (outcome.holes == 0 || is_filled(outcome.role)) continue;
    outcome.remark = counted(outcome.holes, "hole") + " left: " + reason_left(outcome.role);
  }
  describe_doubts(card, binding, frame, outcomes);
  return outcomes;
}

}  // namespace fillnet
