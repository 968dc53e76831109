#include "io/column_reader.hpp"

#include <array>
#include <map>

#include "io/text.hpp"

namespace fillnet {
namespace {

Reading of_marker(Markers::Kind kind) {
  return {kind == Markers::Kind::kept ? Reading::Kind::kept : Reading::Kind::value};
}

// Most cells are a sign, a few digits and a point. Those digits and their power of ten are exact as
// doubles, so one division gives the nearest double (Clinger, 1990). NaN for any other text.
double parse_short_decimal(std::string_view text) {
  static constexpr std::array kPowers{1e0, 1e1, 1e2,  1e3,  1e4,  1e5,  1e6, 1e7,
                                      1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14};
  static constexpr std::array kSigns{1.0, -1.0};
  if (text.empty() || text.size() > kPowers.size() || !is_digit(text.back())) return kHole;
  const auto minus = static_cast<size_t>(text[0] == '-');
  int64_t digits = 0;
  size_t places = 0;
  for (size_t i = minus; i < text.size(); ++i) {
    if (is_digit(text[i])) {
      digits = 10 * digits + (text[i] - '0');
    } else if (text[i] == '.' && places == 0) {
      places = text.size() - 1 - i;
    } else {
      return kHole;
    }
  }
  return kSigns[minus] * static_cast<double>(digits) / kPowers[places];
}

}  // namespace

ColumnReader::ColumnReader(Column& column, NaIsValue na, const Origin& origin)
    : column_(column),
      markers_(column),
      na_(na),
      may_become_text_(origin.is_open),
      is_plain_(column.look.point == '.' && column.look.suffix.empty()),
      empty_(read_number("")) {
  for (const std::string& level : column.levels) {
    indices_.emplace(level_key(level), indices_.size());
  }
}

Reading ColumnReader::read(std::string_view cell) const {
  if (is_numeric(column_.role)) {
    if (cell.empty()) return empty_;
    const double value = is_plain_ ? parse_short_decimal(cell) : kHole;
    if (is_hole(value) || markers_.of_number(value) != Markers::Kind::none)
      return read_number(cell);
    return {.value = value};
  }
  if (has_levels(column_.role)) return seen_.at(std::string(cell)).reading;
  return read_marker(content_of(cell)).value_or(Reading{.value = 0});
}

Reading ColumnReader::meet(std::string_view cell, int times) {
  if (!has_levels(column_.role)) return read(cell);
  const auto [seen, is_new] = seen_.try_emplace(std::string(cell));
  if (is_new) seen->second.reading = read_new_spelling(cell);
  seen->second.count += times;
  return seen->second.reading;
}

std::optional<std::pair<std::string, std::string>> ColumnReader::name_levels() {
  std::vector<std::map<std::string, int>> counts(indices_.size());
  for (const auto& [cell, seen] : seen_) {
    if (!is_hole(seen.reading.value)) {
      counts[static_cast<size_t>(seen.reading.value)][cell_text(cell)] += seen.count;
    }
  }
  std::optional<std::pair<std::string, std::string>> merged;
  column_.levels.resize(counts.size());
  for (size_t k = 0; k < counts.size(); ++k) {
    if (counts[k].empty()) continue;
    const auto count = [](const auto& entry) { return entry.second; };
    column_.levels[k] = std::ranges::max_element(counts[k], {}, count)->first;
    if (counts[k].size() > 1) merged = {counts[k].begin()->first, counts[k].rbegin()->first};
  }
  return merged;
}

std::optional<Reading> ColumnReader::read_marker(Content content) const {
  const Markers::Kind kind = markers_.of_text(content.text);
  if (kind != Markers::Kind::none) return of_marker(kind);
  if (!is_usual_marker(content.text)) return std::nullopt;
  if (is_na(content.text) && (content.quoted ? na_.quoted : na_.bare)) return std::nullopt;
  return Reading{};
}

Reading ColumnReader::read_number(std::string_view cell) const {
  std::optional<double> value = is_plain_ ? parse_plain(cell) : std::nullopt;
  if (!value) {
    const Content content = content_of(cell);
    if (const auto marker = read_marker(content)) return *marker;
    const std::optional<Number> number = parse_number(content.text, column_.look.point);
    if (!number || !has_unit_of(*number, column_.look)) return {Reading::Kind::stray};
    value = number->value;
  }
  const Markers::Kind kind = markers_.of_number(*value);
  if (kind != Markers::Kind::none) return of_marker(kind);
  return {std::abs(*value) > kMaxMagnitude ? Reading::Kind::stray : Reading::Kind::value, *value};
}

Reading ColumnReader::read_new_spelling(std::string_view cell) {
  if (const auto marker = read_marker(content_of(cell))) return *marker;
  const auto [level, is_new] = indices_.emplace(level_key(cell_text(cell)), indices_.size());
  if (is_new && column_.role == Role::ordered) return {Reading::Kind::stray};
  if (indices_.size() > kMaxCategories) {
    if (!may_become_text_) return {Reading::Kind::too_many};
    column_.role = Role::text;  // the survey saw only some of the rows
  }
  return {.value = static_cast<double>(level->second)};
}

}  // namespace fillnet
