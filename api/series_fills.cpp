#include <fmt/format.h>

#include "api/series.hpp"
#include "io/text.hpp"

namespace fillnet {
namespace {

// The number, unless it is a whole one that a double would round.
std::optional<double> exact_number(const std::string& text) {
  const std::optional<double> number = parse_plain(text);
  const bool is_long = number && std::abs(*number) >= 0x1p53 && all_digits(text.substr(1));
  return is_long && fmt::format("{:.0f}", *number) != text ? std::nullopt : number;
}

// Turns the j-th column's fills from indices into the numbers that their levels spell, if all do.
void restore_numbers(Fills& fills, size_t j) {
  std::vector<std::optional<double>> numbers;
  for (const std::string& level : fills.levels[j]) numbers.push_back(exact_number(level));
  std::vector<double*> cells;
  for (size_t cell = j; cell < fills.values.size(); cell += fills.levels.size()) {
    if (is_hole(fills.values[cell])) continue;
    if (!numbers[static_cast<size_t>(fills.values[cell])]) return;
    cells.push_back(&fills.values[cell]);
  }
  for (double* cell : cells) *cell = *numbers[static_cast<size_t>(*cell)];
  fills.levels[j].clear();
}

}  // namespace

Fills find_fills(const SeriesTable& table, const Frame& given, Frame filled) {
  Fills fills{std::move(filled.data.values)};
  for (size_t cell = 0; cell < fills.values.size(); ++cell) {
    if (!is_hole(given.data.values[cell])) fills.values[cell] = kHole;
  }
  for (Column& column : filled.columns) fills.levels.push_back(std::move(column.levels));
  for (size_t j = 0; j < table.series.size(); ++j) {
    if (table.series[j].levels.empty() && !fills.levels[j].empty()) restore_numbers(fills, j);
  }
  return fills;
}

}  // namespace fillnet
