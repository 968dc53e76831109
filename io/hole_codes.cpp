#include "io/hole_codes.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <map>

#include "io/text.hpp"

namespace fillnet {
namespace {

constexpr int kMostRows = 200'000;
constexpr size_t kMostNamed = 4;

// A column's lowest or highest value, and the others.
struct Extreme {
  double value;
  int count = 0;
  double rest_low = std::numeric_limits<double>::infinity();
  double rest_high = -std::numeric_limits<double>::infinity();

  double range() const { return rest_high - rest_low; }
  double gap() const { return std::max(rest_low - value, value - rest_high); }

  void add(double cell) {
    if (cell == value) {
      ++count;
    } else if (!is_hole(cell)) {
      rest_low = std::min(rest_low, cell);
      rest_high = std::max(rest_high, cell);
    }
  }
};

// 99, 998, 999.9, 8888 and the like.
bool is_repeated_digit(double value) {
  std::string digits = fmt::format("{}", std::abs(value));
  std::erase(digits, '.');
  const size_t run = digits.find_first_not_of(digits[0]);
  return digits[0] >= '7' && run >= std::max<size_t>(digits.size() - 1, 2);
}

bool looks_like_code(const Extreme& extreme) {
  const double range = extreme.range();
  const double gap = extreme.gap();
  if (extreme.count < 2 || extreme.value == 0 || range <= 0) return false;
  if (extreme.value < 0) return gap > range || (extreme.rest_low >= 0 && extreme.value <= -9);
  // Skewed amounts have far, repeated maxima too.
  if (extreme.value < 10) return extreme.value == 9 && extreme.count > 2 && gap > range;
  return gap > (is_repeated_digit(extreme.value) ? range : 10 * range);
}

// Such as -99, or an age of 999.
bool needs_no_second_column(const Extreme& extreme) {
  return std::abs(extreme.value) >= 99 && is_repeated_digit(extreme.value) &&
         (extreme.value < 0 || extreme.gap() > 10 * extreme.range());
}

struct Suspect {
  std::vector<size_t> columns;
  bool is_plain = false;
};

// `ends` are those of the rows that were looked at, which may lack the column's own.
std::array<Extreme, 2> extremes_of(const Column& column,
                                   const std::array<HoleCodes::End, 2>& ends) {
  std::array<Extreme, 2> extremes{{{column.low}, {column.high}}};
  for (Extreme& extreme : extremes) {
    for (const double cell : {ends[0].value, ends[0].next, -ends[1].next, -ends[1].value}) {
      if (std::isfinite(cell)) extreme.add(cell);
    }
    extreme.count = extreme.value == ends[0].value    ? ends[0].count
                    : extreme.value == -ends[1].value ? ends[1].count
                                                      : 0;
  }
  return extremes;
}

// A file of one row has no other values, and no repeats, to tell a code by.
void add_training_data(const Column& known, Extreme& extreme) {
  extreme.add(known.low);
  extreme.add(known.high);
  if (needs_no_second_column(extreme)) ++extreme.count;
  if (extreme.value >= known.low && extreme.value <= known.high) extreme.count = 0;
}

std::map<double, Suspect> find_suspects(const HoleCodes::Ends& ends,
                                        const std::vector<Column>& columns,
                                        const std::vector<Origin>& origins) {
  std::map<double, Suspect> suspects;
  for (size_t j = 0; j < columns.size(); ++j) {
    const Column* known = origins[j].known;
    const Role role = known != nullptr ? known->role : columns[j].role;
    if (!is_numeric(role) || !is_filled(columns[j].role) || origins[j].by_user) continue;
    for (Extreme& extreme : extremes_of(columns[j], ends[j])) {
      if (known != nullptr) add_training_data(*known, extreme);
      if (!looks_like_code(extreme)) continue;
      Suspect& suspect = suspects[extreme.value];
      suspect.columns.push_back(j);
      suspect.is_plain = suspect.is_plain || needs_no_second_column(extreme);
    }
  }
  return suspects;
}

}  // namespace

void HoleCodes::End::add(double cell) {
  if (cell < value) {
    *this = {cell, 1, value};
  } else if (cell == value) {
    ++count;
  } else if (cell < next) {
    next = cell;
  }
}

HoleCodes::HoleCodes(int rows, size_t width) : stride_(rows / kMostRows + 1), ends_(width) {}

void HoleCodes::add(int row, const double* cells) {
  if (row % stride_ != 0) return;
  for (auto& [low, high] : ends_) {
    low.add(*cells);
    high.add(-*cells++);
  }
}

void HoleCodes::refuse(const std::vector<Column>& all, const std::vector<Origin>& origins) const {
  for (const auto& [value, suspect] : find_suspects(ends_, all, origins)) {
    const std::vector<size_t>& columns = suspect.columns;
    if (columns.size() < 2 && !suspect.is_plain) continue;
    std::vector<std::string> names;
    for (size_t k = 0; k < std::min(columns.size(), kMostNamed); ++k) {
      names.push_back(label(all, columns[k]));
    }
    if (columns.size() > kMostNamed) names.emplace_back("…");
    fail(
        "{0} looks like a code for a missing value: it lies far outside the other values in "
        "{1} ({2}). If it is one, use --na {0}. If it is a real value, use --number {3}, and the "
        "same for each such column",
        value, counted(columns.size(), "column"), fmt::join(names, ", "),
        shell_word(flag_name(all, columns[0])));
  }
}

void refuse_hole_codes(const Frame& frame, const std::vector<Origin>& origins) {
  HoleCodes codes(frame.rows(), frame.width());
  for (int i = 0; i < frame.rows(); ++i) codes.add(i, frame.data[i].data());
  codes.refuse(frame.columns, origins);
}

}  // namespace fillnet
