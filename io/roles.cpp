#include "io/roles.hpp"

#include <array>
#include <map>
#include <set>

#include "io/cell_kinds.hpp"
#include "io/limits.hpp"
#include "io/text.hpp"

namespace fillnet {
namespace {

constexpr int kFewValues = 10;
constexpr int kManyValues = 250;

bool is_word(const Spelling& value) { return !value.number; }
bool is_code(const Spelling& value) { return all_digits(value.text); }
bool is_fraction(const Spelling& value) {
  return value.number && value.number->value != std::trunc(value.number->value);
}

// What quotes mean in this file. R quotes factors and not numbers; other programs quote everything.
struct Quoting {
  bool bare_numbers = false;
  bool bare_cells = false;
  bool quoted_fractions = false;

  explicit Quoting(const std::vector<Survey>& surveys) {
    for (const Survey& survey : surveys) {
      for (const Spelling& value : survey.values) {
        if (!value.quoted) bare_cells = true;
        if (!value.quoted && value.number) bare_numbers = true;
        if (value.quoted && is_fraction(value)) quoted_fractions = true;
      }
      for (const Spelling& marker : survey.markers) {
        if (!marker.quoted && !marker.text.empty()) bare_cells = true;
      }
    }
  }
};

// "id" of "patient_id", "Patient ID" and "PatientId".
std::string last_word(std::string_view name) {
  const auto is_upper = [&](size_t i) { return std::isupper(static_cast<uint8_t>(name[i])) != 0; };
  const auto is_lower = [&](size_t i) { return std::islower(static_cast<uint8_t>(name[i])) != 0; };
  if (name.ends_with('.')) name.remove_suffix(1);
  size_t start = name.find_last_of(" _.-") + 1;
  for (size_t i = start + 1; i < name.size(); ++i) {
    if (is_upper(i) && is_lower(i - 1)) start = i;
  }
  return fold(name.substr(start));
}

bool is_named_id(const Column& column) {
  return is_one_of(last_word(column.name), {"id", "uuid", "guid", "zip", "postcode", "phone"});
}

// Whether there are numbers enough that the words among them must be slips or unknown markers.
bool holds_numbers(const Survey& survey, const Look& look) {
  const int numbers = survey.numbers();
  const int words = survey.observed() - numbers;
  const auto distinct_words = std::ranges::count_if(survey.values, is_word);
  const auto distinct_numbers = std::ssize(survey.values) - distinct_words;
  const bool has_unit =
      !look.suffix.empty() && trim(look.suffix) != "%" && !is_currency(look.suffix);

  if (words == 0) return true;
  if (distinct_numbers > kFewValues) {
    // Codes such as ticket numbers mix digits and words, but have no fractions.
    return words <= numbers / 9 || distinct_words <= 3 || survey.count_if(is_fraction) > words;
  }
  if (has_unit) return false;  // "1st", "2nd", "3rd"
  const std::string_view word = std::ranges::find_if(survey.values, is_word)->text;
  const bool is_one_plain_word = distinct_words == 1 && !has_digit(word);
  // "2, 4, more" are categories, but a dash beside 0 and 1 stands for a hole.
  const int fewest_numbers = is_one_of(word, {"-", "--", "–", "—", "..", "..."}) ? 2 : 3;
  return (numbers >= 3 && words <= std::max(1, numbers / 50)) ||
         (is_one_plain_word && distinct_numbers >= fewest_numbers);
}

// Quoted or zero-padded digits name things, and are no amounts.
bool holds_codes(const Survey& survey, const Quoting& quoting) {
  if (!std::ranges::all_of(survey.values, is_code)) return false;
  if (std::ranges::all_of(survey.values, &Spelling::quoted) && !quoting.quoted_fractions) {
    const bool is_few = survey.values.size() <= 2 * size_t{kFewValues};
    if (quoting.bare_numbers || (quoting.bare_cells && is_few)) return true;
  }
  const int padded = survey.count_if([](auto& v) { return v.text.size() > 1 && v.text[0] == '0'; });
  const int same_length =
      survey.count_if([&](auto& v) { return v.text.size() == survey.values[0].text.size(); });
  return padded > 0 && (same_length == survey.observed() || 5 * padded > survey.observed());
}

// Dates such as 20210304 read as numbers, and most numbers between two of them are no date. A few
// distinct ones do no harm, since fills are then chosen among them.
bool holds_compact_dates(const Survey& survey) {
  const auto all_fit = [&](std::string_view format) {
    const size_t length = format.size() + 2;  // only the year is longer than its code
    return std::ranges::all_of(survey.values, [&](const Spelling& value) {
      // A spreadsheet drops the zero before a day or a month.
      const std::string zero(value.text.size() + 1 == length ? 1 : 0, '0');
      const std::string text = zero + std::string(value.text);
      return text.size() == length && is_date_in(text, std::string(format).c_str());
    });
  };
  constexpr std::array kFormats{"%Y%m",   "%Y%m%d", "%Y%m%d%H", "%Y%m%d%H%M", "%Y%m%d%H%M%S",
                                "%d%m%Y", "%m%d%Y", "%Y.%m",    "%m.%Y"};
  return survey.values.size() > kFewValues && std::ranges::any_of(kFormats, all_fit);
}

bool counts_rows(const Survey& survey) {
  const auto value = [](const Spelling& spelling) { return spelling.number->value; };
  return value(survey.values[0]) <= 1 && std::ranges::is_sorted(survey.values, {}, value);
}

// Taking an amount for an identifier loses far more than the reverse, so this needs whole numbers
// that hardly repeat, no hole, and a name or a shape that says so.
bool holds_serial_numbers(const Survey& survey, const Column& column, bool is_first) {
  const auto is_count = [](auto& v) { return v.number && v.number->value >= 0 && !is_fraction(v); };
  const int observed = survey.observed();
  if (observed < kFewValues || !survey.markers.empty() || survey.count_if(is_count) < observed ||
      static_cast<double>(survey.values.size()) < 0.9 * observed) {
    return false;
  }
  if (!column.name.empty()) {
    const std::string name = name_key(column.name);
    return is_one_of(last_word(column.name), {"no", "nr", "number", "key", "code"}) ||
           is_one_of(name, {"#", "index", "row", "order", "record", "obs", "case", "rownames",
                            "unnamed:0"}) ||
           (name.ends_with("id") && counts_rows(survey));
  }
  // Numbers from one counter start alike, and amounts do not.
  const auto is_long = [](auto& v) { return is_code(v) && v.text.size() >= 5; };
  const auto starts_alike = [&](auto& v) { return v.text[0] == survey.values[0].text[0]; };
  return (is_first && counts_rows(survey)) ||
         (std::ranges::all_of(survey.values, is_long) &&
          (is_first || std::ranges::all_of(survey.values, starts_alike)));
}

bool holds_sentences(const Survey& survey, const Column& column) {
  const auto is_sentence = [](const Spelling& value) {
    return std::ranges::count(value.text, ' ') >= 3 && has(".!?", value.text.back());
  };
  return 2 * std::ranges::count_if(survey.values, is_sentence) > std::ssize(survey.values) ||
         is_one_of(last_word(column.name), {"comment", "comments", "notes", "remark", "remarks"});
}

Role role_of_words(const Survey& survey, const Column& column) {
  const int observed = survey.observed();
  if (survey.count_if([](auto& v) { return is_date(v.text); }) >= 0.8 * observed) return Role::date;
  if (holds_sentences(survey, column)) return Role::text;

  std::set<std::string> keys;
  for (const Spelling& value : survey.values) keys.insert(level_key(value.text));
  const auto distinct = std::ssize(keys);
  // Each category widens the network, so a long list has to earn its place.
  const int uses = distinct > kManyValues ? 5 : 2;
  const bool repeats =
      distinct > kFewValues ? uses * distinct <= observed : distinct < observed || observed < 5;
  if (repeats && keys.size() <= kMaxCategories) return Role::category;
  const bool is_spaced = survey.count_if([](auto& v) { return has(v.text, ' '); }) > 0;
  return 10 * distinct >= int64_t{9} * observed && !is_spaced ? Role::identifier : Role::text;
}

Role role_of(const Table& table, const Survey& survey, const Column& column, bool is_first,
             const Quoting& quoting) {
  if (survey.values.empty()) return Role::number;  // make_frame finds it empty
  const bool is_whole = survey.count_if(is_fraction) == 0;
  const bool is_unique = std::ssize(survey.values) == survey.observed();
  if (is_first && table.header && column.name.empty() && is_unique && is_whole) {
    return Role::identifier;  // R's row names, or the index of pandas
  }
  if (is_named_id(column) && is_whole) {
    return role_of_words(survey, column) == Role::category ? Role::category : Role::identifier;
  }
  if (holds_compact_dates(survey)) return Role::date;
  if (!holds_numbers(survey, column.look) || holds_codes(survey, quoting)) {
    return role_of_words(survey, column);
  }
  return holds_serial_numbers(survey, column, is_first) ? Role::identifier : Role::number;
}

// Whether the file has one way of marking holes, and that is not NA. Columns of numbers are the
// best witnesses, since nothing in them can be mistaken for a category.
bool marks_holes_otherwise(const std::vector<Survey>& surveys, const std::vector<Column>& columns) {
  std::map<std::string, int> in_numbers;
  std::map<std::string, int> in_categories;
  for (size_t j = 0; j < columns.size(); ++j) {
    if (surveys[j].values.empty()) continue;
    for (const Spelling& marker : surveys[j].markers) {
      if (is_numeric(columns[j].role)) in_numbers[fold(marker.text)] += marker.count;
      if (has_levels(columns[j].role) && !is_na(marker.text)) {
        in_categories[fold(marker.text)] += marker.count;
      }
    }
  }
  const auto& markers = in_numbers.empty() ? in_categories : in_numbers;
  int total = 0;
  int commonest = 0;
  for (const auto& [marker, count] : markers) {
    total += count;
    commonest = std::max(commonest, count);
  }
  return !markers.contains("na") && commonest > 0.9 * total;
}

}  // namespace

std::vector<NaIsValue> decide_roles(const Table& table, const std::vector<Survey>& surveys,
                                    const std::vector<Origin>& origins,
                                    std::vector<Column>& columns) {
  const Quoting quoting(surveys);
  for (size_t j = 0; j < columns.size(); ++j) {
    if (origins[j].is_open) {
      columns[j].role = role_of(table, surveys[j], columns[j], j == 0, quoting);
    }
  }

  const bool otherwise = marks_holes_otherwise(surveys, columns);
  std::vector<NaIsValue> na(columns.size());
  for (size_t j = 0; j < columns.size(); ++j) {
    if (is_numeric(columns[j].role)) continue;
    const Column* known = origins[j].known;
    if (known != nullptr || columns[j].role == Role::ordered) {
      const Column& listed = known != nullptr ? *known : columns[j];
      const bool is_level = std::ranges::any_of(listed.levels, is_na);
      na[j] = {is_level && !columns[j].look.quoted, is_level};
    } else {
      const bool is_bare = otherwise && !columns[j].look.quoted;
      na[j] = {is_bare, otherwise || quoting.bare_cells};
    }
  }
  return na;
}

}  // namespace fillnet
