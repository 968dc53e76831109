#include "io/table_read.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <map>
#include <unordered_map>

#include "io/cell_kinds.hpp"
#include "io/hole_codes.hpp"
#include "io/limits.hpp"
#include "io/looks.hpp"
#include "io/roles.hpp"
#include "io/text.hpp"

namespace fillnet {
namespace {

struct Reading {
  enum class Kind { value, kept, stray, too_many } kind = Kind::value;
  double value = kHole;
};

// Reads the cells of one column, and collects its categories.
class ColumnReader {
 public:
  ColumnReader(Column& column, NaIsValue na, const Origin& origin)
      : column_(column),
        markers_(column),
        na_(na),
        may_become_text_(origin.is_open),
        is_plain_(column.look.point == '.' && column.look.suffix.empty()) {
    for (const std::string& level : column.levels) {
      indices_.emplace(level_key(level), indices_.size());
    }
  }

  Reading read(std::string_view cell) {
    if (is_numeric(column_.role)) return read_number(cell);
    if (has_levels(column_.role)) return read_category(cell);
    return read_marker(content_of(cell)).value_or(Reading{.value = 0});
  }

  // Names each category by its commonest spelling. Returns an example of two that were merged.
  std::optional<std::pair<std::string, std::string>> name_levels() {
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

 private:
  static Reading of_marker(Markers::Kind kind) {
    return {kind == Markers::Kind::kept ? Reading::Kind::kept : Reading::Kind::value};
  }

  std::optional<Reading> read_marker(Content content) const {
    const Markers::Kind kind = markers_.of_text(content.text);
    if (kind != Markers::Kind::none) return of_marker(kind);
    if (!is_usual_marker(content.text)) return std::nullopt;
    if (is_na(content.text) && (content.quoted ? na_.quoted : na_.bare)) return std::nullopt;
    return Reading{};
  }

  Reading read_number(std::string_view cell) const {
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

  Reading read_category(std::string_view cell) {
    const auto [seen, is_new] = seen_.try_emplace(cell);
    if (is_new) seen->second.reading = read_new_spelling(cell);
    ++seen->second.count;
    return seen->second.reading;
  }

  Reading read_new_spelling(std::string_view cell) {
    if (const auto marker = read_marker(content_of(cell))) return *marker;
    const auto [level, is_new] = indices_.emplace(level_key(cell_text(cell)), indices_.size());
    if (is_new && column_.role == Role::ordered) return {Reading::Kind::stray};
    if (indices_.size() > kMaxCategories) {
      if (!may_become_text_) return {Reading::Kind::too_many};
      column_.role = Role::text;  // the survey saw only some of the rows
    }
    return {.value = static_cast<double>(level->second)};
  }

  struct Seen {
    Reading reading;
    int count = 0;
  };

  Column& column_;
  Markers markers_;
  NaIsValue na_;
  bool may_become_text_;
  bool is_plain_;  // most cells can go straight to from_chars
  std::unordered_map<std::string, size_t> indices_;
  std::unordered_map<std::string_view, Seen> seen_;
};

[[noreturn]] void refuse_cell(const Table& table, const std::vector<Column>& columns, size_t j,
                              std::string_view cell, Reading::Kind kind) {
  const std::string text = cell_text(cell);
  const std::string name = flag_name(columns, j);
  const std::string place =
      fmt::format("line {}: {} in column {}", line_at(table.text, cell.data() - table.text.data()),
                  in_quotes(text), columns[j].name.empty() ? name : in_quotes(columns[j].name));
  if (kind == Reading::Kind::too_many) {
    fail("{} is past the limit of {} categories. Leave the column out with --ignore {}", place,
         with_commas(kMaxCategories), shell_word(name));
  }
  if (columns[j].role == Role::ordered) fail("{} is not in the list given to --ordered", place);
  const bool is_too_large = std::abs(parse_number(text).value_or(Number{}).value) > kMaxMagnitude;
  const std::string fault = is_too_large ? fmt::format("is past the limit of ±{}", kMaxMagnitude)
                                         : "is not a finite number like the others";
  fail(
      "{0} {1}. Correct it, or use --na {2} (a hole), --keep {2} (not applicable), --category {3} "
      "or --ignore {3}",
      place, fault, shell_word(name + "=" + text), shell_word(name));
}

void name_categories(std::vector<ColumnReader>& readers, const std::vector<Column>& columns,
                     const std::vector<Origin>& origins, Notes& notes) {
  std::vector<std::string> with_na;
  for (size_t j = 0; j < columns.size(); ++j) {
    if (!has_levels(columns[j].role)) continue;
    if (const auto merged = readers[j].name_levels()) {
      notes.push_back(fmt::format("{}: spellings such as {} and {} are one category",
                                  label(columns, j), in_quotes(merged->first),
                                  in_quotes(merged->second)));
    }
    if (origins[j].is_open && std::ranges::any_of(columns[j].levels, is_na)) {
      with_na.push_back(label(columns, j));
    }
  }
  if (with_na.empty()) return;
  notes.push_back(fmt::format(
      "NA is a category in {}, as this file marks its holes another way (--na NA makes it a hole)",
      fmt::join(with_na, ", ")));
}

}  // namespace

Frame read_frame(const Table& table, const ReadOptions& options, Notes& notes) {
  std::vector<Column> columns;
  for (const std::string& name : table.names) columns.push_back({name});
  const std::vector<Origin> origins = apply_options(options, columns);
  std::vector<Survey> surveys = survey_columns(table, columns);
  find_looks(table, options, origins, columns, surveys);
  const std::vector<NaIsValue> na = decide_roles(table, surveys, origins, columns);
  surveys.clear();

  std::vector<ColumnReader> readers;
  for (size_t j = 0; j < columns.size(); ++j) readers.emplace_back(columns[j], na[j], origins[j]);
  const size_t size = table.rows() * table.width();
  std::vector<double> values;
  values.reserve(size);
  std::vector<bool> kept;
  Cells cells;
  for (int i = 0; i < table.rows(); ++i) {
    table.split(i, cells);
    for (size_t j = 0; j < cells.size(); ++j) {
      const Reading reading = readers[j].read(cells[j]);
      if (reading.kind == Reading::Kind::kept) {
        kept.resize(size);
        kept[values.size()] = true;
      } else if (reading.kind != Reading::Kind::value) {
        refuse_cell(table, columns, j, cells[j], reading.kind);
      }
      values.push_back(reading.value);
    }
  }
  name_categories(readers, columns, origins, notes);

  Frame frame = make_frame(std::move(columns), std::move(values));
  frame.kept = std::move(kept);
  refuse_hole_codes(frame, origins);
  return frame;
}

}  // namespace fillnet
