#include "io/read_options.hpp"

#include <set>

#include "io/limits.hpp"
#include "io/text.hpp"

namespace fillnet {
namespace {

using Columns = std::vector<Column>;

std::optional<size_t> find_column(const Columns& columns, std::string_view name) {
  if (name.empty()) return std::nullopt;
  auto found = std::ranges::find(columns, name, &Column::name);
  if (found != columns.end()) return found - columns.begin();

  const double position = all_digits(name) ? parse_plain(name).value_or(0) : 0;
  if (position >= 1 && position <= static_cast<double>(columns.size())) {
    return static_cast<size_t>(position) - 1;
  }
  const std::string key = name_key(name);
  found = std::ranges::find_if(
      columns, [&](const Column& c) { return !c.name.empty() && name_key(c.name) == key; });
  if (found != columns.end()) return found - columns.begin();
  return std::nullopt;
}

size_t column_called(const Columns& columns, std::string_view name, std::string_view flag) {
  if (const auto found = find_column(columns, name)) return *found;
  fail("{}: there is no column {}. `fillnet inspect` lists them", flag, in_quotes(name));
}

// Splits COL=REST. The name may hold '=' too.
std::pair<size_t, std::string> split_setting(const Columns& columns, const std::string& setting,
                                             std::string_view flag) {
  const size_t first = setting.find('=');
  if (first == std::string::npos) {
    fail("{} {}: it should start with COL=", flag, in_quotes(setting));
  }
  for (size_t end = first; end != std::string::npos; end = setting.find('=', end + 1)) {
    if (const auto found = find_column(columns, setting.substr(0, end))) {
      return {*found, setting.substr(end + 1)};
    }
  }
  return {column_called(columns, setting.substr(0, first), flag), ""};
}

void add_marker(Columns& columns, const std::string& setting, std::string_view flag,
                std::vector<std::string> Column::*markers) {
  // "<=5" is a marker, and so is whatever follows a leading '='.
  const size_t equals = setting.find('=');
  if (equals == std::string::npos || setting.find_first_not_of("<>") == equals) {
    for (Column& column : columns) (column.*markers).push_back(setting.substr(equals == 0 ? 1 : 0));
    return;
  }
  const auto [j, marker] = split_setting(columns, setting, flag);
  (columns[j].*markers).push_back(marker);
}

std::vector<std::string> parse_levels(const std::string& list) {
  std::vector<std::string> levels;
  std::set<std::string> keys;
  for (size_t start = 0, end = 0; start <= list.size(); start = end + 1) {
    end = std::min(list.find(',', start), list.size());
    levels.emplace_back(trim(std::string_view(list).substr(start, end - start)));
    if (levels.back().empty() || !keys.insert(level_key(levels.back())).second) {
      fail("--ordered: {} has an empty or repeated category", in_quotes(list));
    }
  }
  if (levels.size() > kMaxCategories) fail("--ordered: the limit is {} categories", kMaxCategories);
  return levels;
}

std::optional<double> parse_bound(std::string_view text) {
  if (text.empty()) return std::nullopt;
  if (is_one_of(fold(text), {"inf", "-inf"})) {
    return text[0] == '-' ? -kMaxMagnitude : kMaxMagnitude;
  }
  const std::optional<Number> number = parse_number(text);
  if (!number) fail("--bounds: {} is not a number", in_quotes(text));
  return number->value;
}

Bounds parse_bounds(std::string_view range) {
  Bounds bounds;
  if (const size_t colon = range.find(':'); colon != std::string::npos) {
    bounds = {parse_bound(range.substr(0, colon)), parse_bound(range.substr(colon + 1))};
  }
  if (!bounds.any() || (bounds.low && bounds.high && *bounds.low > *bounds.high)) {
    fail("--bounds: {} should be LO:HI, with LO ≤ HI", in_quotes(range));
  }
  return bounds;
}

void apply_known(const Columns& known, Columns& columns, std::vector<Origin>& origins) {
  for (size_t j = 0; j < columns.size(); ++j) {
    columns[j].role = Role::ignored;
    origins[j].is_open = false;
  }
  const std::vector<int> matches = match_columns(known, columns);
  for (size_t k = 0; k < known.size(); ++k) {
    if (matches[k] < 0) continue;
    Column& column = columns[matches[k]];
    origins[matches[k]].known = &known[k];
    // The Imputer knows which of them are ordered, constant or whole.
    column.role = !is_filled(known[k].role) ? known[k].role
                  : known[k].levels.empty() ? Role::number
                                            : Role::category;
    column.hole_markers = known[k].hole_markers;
    column.kept_markers = known[k].kept_markers;
  }
}

}  // namespace

std::vector<Origin> apply_options(const ReadOptions& options, Columns& columns) {
  std::vector<Origin> origins(columns.size());
  if (!options.known.empty()) apply_known(options.known, columns, origins);

  const auto set_role = [&](size_t j, Role role) {
    if (origins[j].by_user && columns[j].role != role) {
      fail("the flags give {} two types", in_quotes(label(columns, j)));
    }
    columns[j].role = role;
    origins[j].by_user = true;
    origins[j].is_open = false;
  };
  const auto set_roles = [&](const auto& names, std::string_view flag, Role role) {
    for (const std::string& name : names) set_role(column_called(columns, name, flag), role);
  };
  set_roles(options.ignore, "--ignore", Role::ignored);
  set_roles(options.category, "--category", Role::category);
  set_roles(options.number, "--number", Role::number);
  for (const std::string& setting : options.ordered) {
    const auto [j, list] = split_setting(columns, setting, "--ordered");
    set_role(j, Role::ordered);
    columns[j].levels = parse_levels(list);
  }
  for (const std::string& setting : options.bounds) {
    const auto [j, range] = split_setting(columns, setting, "--bounds");
    set_role(j, Role::number);
    columns[j].bounds = parse_bounds(range);
  }
  for (const auto& setting : options.na) {
    add_marker(columns, setting, "--na", &Column::hole_markers);
  }
  for (const auto& setting : options.keep) {
    add_marker(columns, setting, "--keep", &Column::kept_markers);
  }
  return origins;
}

std::string flag_name(const Columns& columns, size_t j) {
  const std::string& name = columns[j].name;
  const bool is_usable = label(columns, j) == name && find_column(columns, name) == j;
  return is_usable ? name : std::to_string(j + 1);
}

}  // namespace fillnet
