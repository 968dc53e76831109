#include "io/looks.hpp"

#include <map>

#include "io/text.hpp"

namespace fillnet {
namespace {

// What a column's cells say about the decimal point.
struct PointEvidence {
  int for_period = 0;  // cells such as "2.5" and "1,234.5"
  int for_comma = 0;
  int unclear = 0;  // distinct cells such as "1,234" and "1.234"
  const Spelling* example = nullptr;
  double smallest_unclear = 1000;  // read as a decimal
  double largest_integer = 0;      // such as "950", beside which the two readings differ

  std::optional<char> point() const {
    if (for_period == for_comma) return std::nullopt;
    return for_period > for_comma ? '.' : ',';
  }
};

PointEvidence weigh_points(const Survey& survey) {
  PointEvidence evidence;
  for (const Spelling& value : survey.values) {
    const std::optional<Number> period = parse_number(value.text, '.');
    const std::optional<Number> comma = parse_number(value.text, ',');
    if (period && !comma) evidence.for_period += value.count;
    if (comma && !period) evidence.for_comma += value.count;
    if (!period || !comma) continue;
    const double smaller = std::min(std::abs(period->value), std::abs(comma->value));
    if (period->value == comma->value) {
      evidence.largest_integer = std::max(evidence.largest_integer, smaller);
    } else {
      if (evidence.unclear++ == 0) evidence.example = &value;
      evidence.smallest_unclear = std::min(evidence.smallest_unclear, smaller);
    }
  }
  return evidence;
}

// Nothing if the cells can be read both ways. `elsewhere` is the point of the other columns.
std::optional<char> choose_point(const PointEvidence& evidence, std::optional<char> elsewhere,
                                 char separator) {
  if (evidence.point()) return evidence.point();
  // Without plain integers beside them, either reading gives the same fills in the same look.
  if (evidence.unclear == 0 || evidence.largest_integer == 0) return elsewhere.value_or('.');

  const bool has_comma = has(evidence.example->text, ',');
  const char if_decimal = has_comma ? ',' : '.';
  const char if_thousands = has_comma ? '.' : ',';
  // A writer that shortens 2.000 to 2 would have shortened one in ten of the others too.
  if (evidence.unclear >= 40 || elsewhere == if_thousands) return if_thousands;
  // 950 is a likelier neighbour of 1234 than of 1.234.
  const bool looks_grouped =
      evidence.largest_integer >= std::max(100.0, 10 * evidence.smallest_unclear);
  if (!looks_grouped && (elsewhere || (!has_comma && separator != ';'))) return if_decimal;
  if (has_comma && !elsewhere && (looks_grouped || separator == ',')) return if_thousands;
  return std::nullopt;
}

template <class Key>
std::pair<Key, int> commonest(const std::map<Key, int>& counts) {
  if (counts.empty()) return {};
  return *std::ranges::max_element(counts, {}, [](const auto& entry) { return entry.second; });
}

// A currency counts however rare it is. Anything else must be on most of the numbers, or it is a
// slip of the keyboard.
std::string usual_affix(const Survey& survey, std::string_view Number::*affix) {
  std::map<std::string_view, int> counts;
  int nonzero = 0;
  for (const Spelling& value : survey.values) {
    if (!value.number) continue;
    if (value.number->value != 0) nonzero += value.count;
    if (!(*value.number.*affix).empty()) counts[*value.number.*affix] += value.count;
  }
  const auto [usual, count] = commonest(counts);
  return std::string(is_currency(usual) || 2 * count > nonzero ? usual : "");
}

// Enough decimals for nine in ten of the cells that have any.
int usual_places(const std::map<int, int>& counts) {
  int total = 0;
  for (const auto& [places, count] : counts) total += count;
  int covered = 0;
  for (const auto& [places, count] : counts) {
    covered += count;
    if (covered >= 0.9 * total) return places;
  }
  return 0;
}

void describe_digits(const Survey& survey, Look& look) {
  look.scientific = 2 * survey.count_if([](auto& v) { return v.number && v.number->exponent; }) >
                    survey.numbers();
  std::map<int, int> places;
  std::map<int, int> written;
  std::map<std::string_view, int> groups;
  for (const Spelling& value : survey.values) {
    if (!value.number) continue;
    const Number& number = *value.number;
    const int decimals = number.places - (look.scientific ? 0 : number.exponent.value_or(0));
    if (decimals > 0) places[decimals] += value.count;
    written[number.places] += value.count;
    if (std::abs(number.value) >= 1000) groups[number.group] += value.count;
  }
  look.places = usual_places(places);
  // A writer that drops trailing zeros shortens about one cell in ten.
  const auto [usual, count] = commonest(written);
  look.padding =
      written.empty() || count >= 0.97 * survey.numbers() ? usual : written.begin()->first;
  look.group = commonest(groups).first;
}

Look find_look(Survey& survey, char point, char separator) {
  Look look{.point = point};
  for (Spelling& value : survey.values) value.number = parse_number(value.text, point);
  look.prefix = usual_affix(survey, &Number::prefix);
  look.suffix = usual_affix(survey, &Number::suffix);
  for (Spelling& value : survey.values) {
    if (value.number && !has_unit_of(*value.number, look)) value.number.reset();
  }
  describe_digits(survey, look);
  // Quotes that only protect the separator say nothing about the column.
  look.quoted = survey.count_if([&](auto& v) { return v.quoted && !has(v.text, separator); }) >
                survey.count_if([](auto& v) { return !v.quoted; });
  return look;
}

// Fills are rounded as in training, so that a row gets the same text in any file.
Look merge_looks(const Look& here, const Look& trained, bool has_values) {
  Look look = has_values ? here : trained;
  look.point = here.point;
  if (here.group.empty()) look.group = here.point == trained.point ? trained.group : "";
  look.places = trained.places;
  look.padding = trained.padding;
  look.scientific = trained.scientific;
  return look;
}

// A unit may go without saying, except that 0.45 could be 45% or 0.45%.
bool is_same_unit(std::string_view here, std::string_view trained) {
  const auto unit = [](std::string_view suffix) { return is_currency(suffix) ? "" : fold(suffix); };
  return unit(here) == unit(trained) || (here.empty() && unit(trained) != "%");
}

void check_unit(const Survey& survey, const Look& here, const Column& trained) {
  const auto amount = std::ranges::find_if(
      survey.values, [](const Spelling& v) { return v.number && v.number->value != 0; });
  if (amount == survey.values.end() || is_same_unit(here.suffix, trained.look.suffix)) return;
  fail("{} is not in the unit that {} had in training, with values such as {}",
       in_quotes(amount->text), trained.name.empty() ? "its column" : in_quotes(trained.name),
       in_quotes(format_number(trained.high, trained.look)));
}

}  // namespace

void find_looks(const Table& table, const ReadOptions& options, const std::vector<Origin>& origins,
                std::vector<Column>& columns, std::vector<Survey>& surveys) {
  const char separator = table.dialect.separator;
  std::vector<PointEvidence> evidence;
  PointEvidence whole_file;
  for (const Survey& survey : surveys) {
    evidence.push_back(weigh_points(survey));
    whole_file.for_period += evidence.back().for_period;
    whole_file.for_comma += evidence.back().for_comma;
  }
  for (size_t j = 0; j < columns.size(); ++j) {
    const Column* known = origins[j].known;
    std::optional<char> elsewhere = whole_file.point();
    if (!elsewhere && known != nullptr) elsewhere = known->look.point;
    const std::optional<char> point =
        options.point ? options.point : choose_point(evidence[j], elsewhere, separator);

    Survey& survey = surveys[j];
    const Look look = find_look(survey, point.value_or('.'), separator);
    if (!point && is_numeric(columns[j].role) && survey.numbers() == survey.observed()) {
      fail(
          "line {}: {} in {} may have a decimal or a thousands separator. Say which with "
          "--decimal . or --decimal ,",
          table.line_of(evidence[j].example->first_row), in_quotes(evidence[j].example->text),
          label(columns, j));
    }
    if (known != nullptr && is_numeric(known->role) && is_numeric(columns[j].role)) {
      check_unit(survey, look, *known);
    }
    columns[j].look =
        known != nullptr ? merge_looks(look, known->look, !survey.values.empty()) : look;
  }
}

}  // namespace fillnet
