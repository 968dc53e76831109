#include "io/hole_codes.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>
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
  const double range = extreme.rest_high - extreme.rest_low;
  if (extreme.count < 2 || extreme.value == 0 || range <= 0) return false;
  const double gap = std::max(extreme.rest_low - extreme.value, extreme.value - extreme.rest_high);
  if (extreme.value < 0) return gap > range || (extreme.rest_low >= 0 && extreme.value <= -9);
  // Skewed amounts have far, repeated maxima too.
  if (extreme.value < 10) return extreme.value == 9 && extreme.count > 2 && gap > range;
  return gap > (is_repeated_digit(extreme.value) ? range : 10 * range);
}

std::map<double, std::vector<size_t>> find_suspects(const Frame& frame,
                                                    const std::vector<Origin>& origins) {
  std::vector<std::array<Extreme, 2>> extremes;
  for (const Column& column : frame.columns) extremes.push_back({{{column.low}, {column.high}}});
  const int rows = frame.rows();
  for (int i = 0; i < rows; i += rows / kMostRows + 1) {
    for (int j = 0; j < frame.width(); ++j) {
      for (Extreme& extreme : extremes[j]) extreme.add(frame.data[i][j]);
    }
  }

  std::map<double, std::vector<size_t>> suspects;
  for (size_t j = 0; j < frame.columns.size(); ++j) {
    if (!is_numeric(frame.columns[j].role) || origins[j].by_user) continue;
    const Column* known = origins[j].known;
    for (const Extreme& extreme : extremes[j]) {
      const bool was_trained_on =
          known != nullptr && extreme.value >= known->low && extreme.value <= known->high;
      if (!was_trained_on && looks_like_code(extreme)) suspects[extreme.value].push_back(j);
    }
  }
  return suspects;
}

}  // namespace

void refuse_hole_codes(const Frame& frame, const std::vector<Origin>& origins) {
  for (const auto& [value, columns] : find_suspects(frame, origins)) {
    // -99 and -999 are plain enough in a single column.
    if (columns.size() < 2 && !(value <= -99 && is_repeated_digit(value))) continue;
    std::vector<std::string> names;
    for (size_t k = 0; k < std::min(columns.size(), kMostNamed); ++k) {
      names.push_back(label(frame.columns, columns[k]));
    }
    if (columns.size() > kMostNamed) names.emplace_back("…");
    fail(
        "{0} looks like a code for a missing value: it repeats far outside the other values in "
        "{1} ({2}). If it is one, use --na {0}. If it is a real value, use --number {3}, and the "
        "same for each such column",
        value, counted(columns.size(), "column"), fmt::join(names, ", "),
        shell_word(flag_name(frame.columns, columns[0])));
  }
}

}  // namespace fillnet
