#include "api/series.hpp"

#include <fmt/format.h>

#include <deque>
#include <unordered_map>

#include "io/cell_kinds.hpp"
#include "io/hole_codes.hpp"
#include "io/limits.hpp"
#include "io/looks.hpp"
#include "io/roles.hpp"
#include "io/text.hpp"

namespace fillnet {
namespace {

// Types are decided from about so many cells, and from more where a column is mostly holes.
constexpr size_t kSurveyCells = 200'000;
constexpr int kEnoughValues = 200;

constexpr size_t kMostCodes = 20;  // more numbers than this, written as text, are amounts

bool is_number(const std::string& text) { return parse_plain(text).has_value(); }

bool holds_numbers(const Series& series) {
  return series.levels.empty() || series.levels_are_numbers;
}

// A table on its way to being a frame.
class SeriesReader {
 public:
  explicit SeriesReader(const SeriesTable& table)
      : series_(table.series), image_(table.image), width_(checked_width(table)) {
    values_.assign(table.values.begin(), table.values.end());
    for (const Series& series : series_) columns_.push_back({series.name});
  }

  Frame read(const std::vector<Column>& known) {
    const ReadOptions options{.point = '.', .known = known};
    origins_ = apply_options(options, columns_);
    for (size_t j = 0; j < columns_.size(); ++j) {
      known.empty() ? take_as_declared(j) : take_as_trained(j);
      take_settings(j);
      apply_markers(j);
    }
    if (known.empty() && !image_) decide_columns(options);
    for (size_t j = 0; j < columns_.size(); ++j) settle_levels(j);

    Frame frame = make_frame(std::move(columns_), std::move(values_), image_);
    frame.kept = std::move(kept_);
    if (!image_) refuse_hole_codes(frame, origins_);
    return frame;
  }

 private:
  static size_t checked_width(const SeriesTable& table) {
    const auto& image = table.image;
    const size_t width =
        image ? size_t{1} * image->height * image->width * image->channels : table.series.size();
    if (width == 0 || table.values.empty()) fail("there is no data");
    if (table.values.size() % width != 0) {
      fail("{} values do not make rows of {}", table.values.size(), width);
    }
    const size_t rows = table.values.size() / width;
    image ? check_image_size(rows, image->height, image->width, image->channels)
          : check_table_size(rows, width);
    return width;
  }

  // Calls visit(cell) with the place in `values_` of each of the j-th column's cells.
  template <class Visit>
  void for_each_cell(size_t j, Visit visit) const {
    for (size_t cell = j; cell < values_.size(); cell += columns_.size()) visit(cell);
  }

  void take_as_declared(size_t j) {
    const Series& series = series_[j];
    const std::optional<Role> role = series.bounds.any() ? Role::number : series.role;
    if (role == Role::number && !holds_numbers(series)) {
      fail("{} does not hold numbers", in_quotes(label(columns_, j)));
    }
    columns_[j].role = role.value_or(Role::number);
    origins_[j].by_user = role.has_value();
    origins_[j].is_open = !role && (!series.name.empty() || !series.levels.empty());
  }

  // Numbers may be a category's labels. Any other change of type is refused.
  void take_as_trained(size_t j) {
    const Series& series = series_[j];
    Role& role = columns_[j].role;
    if (series.role == Role::ignored) role = Role::ignored;
    origins_[j].by_user = series.role == Role::number;
    if (!is_filled(role)) return;
    bool has_values = false;
    for_each_cell(j, [&](size_t cell) { has_values = has_values || !is_hole(values_[cell]); });
    const bool suits =
        holds_numbers(series)
            ? role == Role::number || std::ranges::any_of(origins_[j].known->levels, is_number)
            : role == Role::category;
    if (has_values && (!suits || !is_filled(series.role.value_or(role)))) {
      fail("{} held {} in training, and here it does not", in_quotes(label(columns_, j)),
           role == Role::number ? "numbers" : "categories");
    }
  }

  void take_settings(size_t j) {
    const Series& series = series_[j];
    Column& column = columns_[j];
    if (series.bounds.low > series.bounds.high && series.bounds.high) {
      fail("the bounds of {} are the wrong way round", in_quotes(label(columns_, j)));
    }
    if (series.bounds.any() && has_levels(column.role)) {
      fail("{} holds categories, and cannot have bounds", in_quotes(label(columns_, j)));
    }
    column.bounds = series.bounds;
    std::ranges::copy(series.hole_markers, std::back_inserter(column.hole_markers));
    std::ranges::copy(series.kept_markers, std::back_inserter(column.kept_markers));
  }

  void apply_markers(size_t j) {
    const Column& column = columns_[j];
    if (column.hole_markers.empty() && column.kept_markers.empty()) return;
    const Markers markers(column, {'f', series_[j].float_size});
    std::vector<Markers::Kind> of_level;
    for (const std::string& level : series_[j].levels) of_level.push_back(markers.of_text(level));
    // A marker such as NA has become a plain hole by the time that a program holds it.
    const bool keeps_holes = std::ranges::any_of(column.kept_markers, is_usual_marker);
    const auto of_hole = keeps_holes ? Markers::Kind::kept : Markers::Kind::hole;

    for_each_cell(j, [&](size_t cell) {
      const double value = values_[cell];
      const Markers::Kind kind = is_hole(value)     ? of_hole
                                 : of_level.empty() ? markers.of_number(value)
                                                    : of_level.at(static_cast<size_t>(value));
      if (kind != Markers::Kind::none) values_[cell] = kHole;
      if (kind != Markers::Kind::kept) return;
      kept_.resize(values_.size());
      kept_[cell] = true;
    });
  }

  // The column as a file would spell it. Numbers are written into `texts`.
  Survey survey(size_t j, std::deque<std::string>& texts) const {
    const std::vector<std::string>& levels = series_[j].levels;
    const size_t stride =
        (values_.size() / width_ / std::max<size_t>(kSurveyCells / width_, 500)) | 1U;
    Survey survey;
    std::unordered_map<double, size_t> places;
    int observed = 0;
    for_each_cell(j, [&](size_t cell) {
      if (cell / width_ % stride != 0 && observed >= kEnoughValues) return;
      const double value = values_[cell];
      if (!std::isfinite(value)) return survey.markers.resize(1);
      const auto [place, is_new] = places.try_emplace(value, survey.values.size());
      if (is_new) {
        survey.values.push_back({levels.empty() ? texts.emplace_back(fmt::to_string(value))
                                                : levels.at(static_cast<size_t>(value))});
      }
      ++survey.values[place->second].count;
      ++observed;
    });
    // The rules take no cell to be blank.
    for (Spelling& spelling : survey.values) {
      if (spelling.text.empty()) spelling.text = "_";
    }
    return survey;
  }

  // Finds identifiers, dates and free text, and how many decimals each column's fills get.
  void decide_columns(const ReadOptions& options) {
    std::deque<std::string> texts;
    std::vector<Survey> surveys(columns_.size());
    for (size_t j = 0; j < columns_.size(); ++j) {
      const bool is_bare = columns_[j].name.empty() && series_[j].levels.empty();
      if (!is_bare && is_numeric(columns_[j].role)) surveys[j] = survey(j, texts);
    }
    find_looks(Table{}, options, origins_, columns_, surveys);
    decide_roles(Table{}, surveys, origins_, columns_);

    for (size_t j = 0; j < columns_.size(); ++j) {
      if (surveys[j].values.empty()) columns_[j].look = {};
      if (series_[j].levels.empty() || !is_numeric(columns_[j].role)) continue;
      if (surveys[j].values.size() <= kMostCodes && !origins_[j].by_user) {
        columns_[j].role = Role::category;
      } else if (!holds_numbers(series_[j])) {
        fail("{} holds numbers as text. Convert them, or use --category or --ignore",
             in_quotes(label(columns_, j)));
      }
    }
  }

  void settle_levels(size_t j) {
    Column& column = columns_[j];
    if (!is_filled(column.role)) {
      for_each_cell(j, [&](size_t cell) { values_[cell] = is_hole(values_[cell]) ? kHole : 0; });
    }
    if (is_numeric(column.role) && series_[j].levels_are_numbers) {
      for_each_cell(j, [&](size_t cell) {
        if (is_hole(values_[cell])) return;
        const std::string& level = series_[j].levels.at(static_cast<size_t>(values_[cell]));
        values_[cell] = parse_plain(level).value_or(std::numeric_limits<double>::infinity());
      });
    }
    if (!has_levels(column.role)) return;
    column.levels = series_[j].levels.empty() ? number_levels(j) : series_[j].levels;
    if (column.levels.size() <= kMaxCategories || origins_[j].known != nullptr) return;
    if (!origins_[j].is_open) {
      fail("{} is past the limit of {} categories. Leave it out with --ignore",
           in_quotes(label(columns_, j)), with_commas(kMaxCategories));
    }
    column.role = Role::text;  // the survey saw only some of the rows
    column.levels.clear();
  }

  // Replaces each number by its index among the distinct ones, and returns those.
  std::vector<std::string> number_levels(size_t j) {
    std::vector<std::string> levels;
    std::unordered_map<double, size_t> indices;
    for_each_cell(j, [&](size_t cell) {
      if (is_hole(values_[cell])) return;
      const auto [index, is_new] = indices.try_emplace(values_[cell], levels.size());
      if (is_new) levels.push_back(fmt::to_string(values_[cell]));
      values_[cell] = static_cast<double>(index->second);
    });
    return levels;
  }

  const std::vector<Series>& series_;
  std::optional<ImageShape> image_;
  size_t width_;
  std::vector<double> values_;
  std::vector<Column> columns_;
  std::vector<Origin> origins_;
  std::vector<bool> kept_;
};

}  // namespace

Frame read_frame(const SeriesTable& table, const std::vector<Column>& known) {
  return SeriesReader(table).read(known);
}

}  // namespace fillnet
