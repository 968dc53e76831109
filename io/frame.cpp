#include "io/frame.hpp"

#include <array>
#include <map>
#include <numeric>

#include "io/limits.hpp"
#include "io/text.hpp"

namespace fillnet {
namespace {

constexpr size_t kMostChoices = 10;

void describe(Column& column, Measure::Extent extent, bool is_pixels) {
  if (!is_filled(column.role)) return;
  if (extent.distinct.empty()) {
    column.role = Role::empty;
    return;
  }
  column.low = extent.low;
  column.high = extent.high;
  if (is_numeric(column.role)) {
    column.role = extent.whole ? Role::integer : Role::number;
    Look& look = column.look;
    if (!look.scientific && (extent.whole || look.places == 0)) look.places = extent.whole ? 0 : -1;
    std::ranges::sort(extent.distinct);
    if (extent.distinct.size() <= kMostChoices) column.choices = extent.distinct;
  }
  if (extent.low == extent.high && !is_pixels) column.role = Role::constant;
}

bool has_names(const std::vector<Column>& columns) {
  return std::ranges::any_of(columns, [](const Column& column) { return !column.name.empty(); });
}

// Pairs the columns that are still free. Those with the same key pair up in their order.
template <class Key>
void match_by(Key key, const std::vector<Column>& wanted, const std::vector<Column>& present,
              std::vector<int>& matches) {
  std::vector<bool> taken(present.size());
  for (const int match : matches) {
    if (match >= 0) taken[match] = true;
  }
  std::multimap<std::string, int> free;
  for (size_t j = 0; j < present.size(); ++j) {
    if (!taken[j]) free.emplace(key(present[j].name), j);
  }
  for (size_t k = 0; k < wanted.size(); ++k) {
    if (matches[k] >= 0) continue;
    const std::string name = key(wanted[k].name);
    const auto first = free.lower_bound(name);
    if (first == free.end() || first->first != name) continue;
    matches[k] = first->second;
    free.erase(first);
  }
}

}  // namespace

std::string_view role_name(Role role) {
  constexpr std::array kNames{"number", "integer",    "category", "ordered", "constant",
                              "empty",  "identifier", "date",     "text",    "ignored"};
  return kNames.at(static_cast<size_t>(role));
}

inline void Measure::Extent::add(double value) {
  low = std::min(low, value);
  high = std::max(high, value);
  whole = whole && value == std::trunc(value);
  if (distinct.size() <= kMostChoices && std::ranges::find(distinct, value) == distinct.end()) {
    distinct.push_back(value);
  }
}

void Measure::add(std::span<const double> rows, const std::vector<bool>& kept) {
  for (size_t first = 0; first < rows.size(); first += width_, ++rows_) {
    for (size_t j = 0; j < width_; ++j) {
      const double value = rows[first + j];
      Extent& extent = extents_[image_ ? 0 : j];
      if (is_hole(value)) {
        if (kept.empty() || !kept[first + j]) ++extent.holes;
      } else if (std::abs(value) > kMaxMagnitude) {
        fail("row {}, column {} holds {}; a value must be finite and within ±{}", rows_ + 1, j + 1,
             value, kMaxMagnitude);
      } else {
        extent.add(value);
      }
    }
  }
}

std::vector<size_t> Measure::holes() const {
  std::vector<size_t> holes(extents_.size());
  std::ranges::transform(extents_, holes.begin(), &Extent::holes);
  return holes;
}

Frame make_frame(std::vector<Column> columns, std::vector<double> values,
                 std::optional<ImageShape> image) {
  const size_t width =
      image ? size_t{1} * image->height * image->width * image->channels : columns.size();
  if (width == 0 || values.size() % width != 0 || (image && columns.size() != 1)) {
    fail("{} values do not make rows of {}", values.size(), width);
  }
  Measure measure(width, image);
  measure.add(values, {});
  return measure.frame(std::move(columns), std::move(values));
}

Frame Measure::frame(std::vector<Column> columns, std::vector<double> values) const {
  Frame frame{std::move(columns), {{std::vector<int>(width_), image_}, std::move(values)}};
  for (size_t j = 0; j < frame.columns.size(); ++j) {
    Column& column = frame.columns[j];
    const Extent& extent = extents_[j];
    const auto levels = static_cast<double>(column.levels.size());
    if (has_levels(column.role) && (!extent.whole || extent.low < 0 || extent.high >= levels)) {
      fail("{} holds a value that is the index of none of its categories", label(frame.columns, j));
    }
    describe(column, extent, frame.is_images());
    frame.data.schema.levels[j] = model_levels(column);
  }
  return frame;
}

int model_levels(const Column& column) {
  return column.role == Role::category ? static_cast<int>(column.levels.size()) : 0;
}

std::vector<size_t> count_holes(const Frame& frame) {
  std::vector<size_t> holes(frame.columns.size());
  const int rows = frame.rows();
  for (int i = 0; i < rows; ++i) {
    const auto row = frame.data[i];
    if (frame.is_images()) {
      holes[0] += std::ranges::count_if(row, is_hole);
      continue;
    }
    for (size_t j = 0; j < row.size(); ++j) holes[j] += static_cast<size_t>(is_hole(row[j]));
  }
  for (size_t cell = 0; cell < frame.kept.size(); ++cell) {
    if (frame.kept[cell]) --holes[cell % holes.size()];
  }
  return holes;
}

std::string label(const std::vector<Column>& columns, size_t j) {
  return columns[j].name.empty() ? fmt::format("column {}", j + 1) : printable(columns[j].name, 60);
}

std::string level_key(std::string_view text) {
  std::string key = fold(text);
  const size_t point = std::min(key.find('.'), key.size());
  if (all_digits(std::string_view(key).substr(0, point)) &&
      key.find_first_not_of('0', point + 1) == std::string::npos) {
    const size_t first = std::min(key.find_first_not_of('0'), point - 1);
    return key.substr(first, point - first);
  }
  if (key.size() > 1 && key.back() == '.') key.pop_back();
  return key;
}

std::string name_key(std::string_view name) {
  std::string key = fold(name);
  std::erase_if(key, [](char c) { return has(" _.-", c); });
  return key;
}

std::vector<int> match_columns(const std::vector<Column>& wanted,
                               const std::vector<Column>& present) {
  std::vector<int> matches(wanted.size(), -1);
  if (!has_names(wanted) || !has_names(present)) {
    if (wanted.size() == present.size()) std::iota(matches.begin(), matches.end(), 0);
    return matches;
  }
  match_by([](const std::string& name) { return name; }, wanted, present, matches);
  match_by(name_key, wanted, present, matches);
  return matches;
}

}  // namespace fillnet
