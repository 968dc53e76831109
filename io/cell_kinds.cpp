#include "io/cell_kinds.hpp"

#include <strings.h>

#include <array>
#include <ctime>

#include "io/text.hpp"

namespace fillnet {
namespace {

constexpr size_t kLongestDate = 48;

bool equals_in_any_case(std::string_view text, std::string_view word) {
  return text.size() == word.size() && strncasecmp(text.data(), word.data(), word.size()) == 0;
}

bool is_month(std::string_view word) {
  constexpr std::array<std::string_view, 13> kMonths{
      "january", "february",  "march",   "april",    "may",      "june", "july",
      "august",  "september", "october", "november", "december", "sept"};
  return std::ranges::any_of(kMonths, [&](std::string_view month) {
    return equals_in_any_case(word, month) || equals_in_any_case(word, month.substr(0, 3));
  });
}

// "12 Mar 2021" becomes "d M y": d is one or two digits, y four, n any other number, M a month's
// name and w any other word.
std::string outline(std::string_view text) {
  const auto is_letter = [](unsigned char c) { return std::isalpha(c) != 0; };
  std::string shape;
  for (const char* at = text.begin(); at != text.end();) {
    const char* start = at++;
    if (is_digit(*start)) {
      at = std::find_if_not(at, text.end(), is_digit);
      shape += at - start <= 2 ? 'd' : at - start == 4 ? 'y' : 'n';
    } else if (is_letter(*start)) {
      at = std::find_if_not(at, text.end(), is_letter);
      shape += is_month({start, at}) ? 'M' : 'w';
    } else {
      shape += *start;
    }
  }
  return shape;
}

// The value of a marker such as "-200" or "-200,0".
double bare_number(std::string_view text) {
  const std::optional<Number> number = parse_number(text);
  return number && number->suffix.empty() ? number->value : kHole;
}

double marked_number(std::string_view text, ElementType stored) {
  constexpr double kInfinity = std::numeric_limits<double>::infinity();
  if (is_one_of(fold(text), {"inf", "-inf"})) return text[0] == '-' ? -kInfinity : kInfinity;
  const double value = bare_number(text);
  if (stored.kind != 'f' || is_hole(value)) return value;
  std::array<char, sizeof(double)> bytes;
  store_element(value, stored, bytes.data());
  return load_element(bytes.data(), stored);
}

}  // namespace

bool is_usual_marker(std::string_view text) {
  constexpr std::array<std::string_view, 13> kMarkers{
      "na", "n/a", "nan", "null", "?", ".", "#n/a", "#na", "<na>", "n.a.", "-nan", "\\n", "#null!"};
  return text.empty() || std::ranges::any_of(kMarkers, [&](auto marker) {
           return equals_in_any_case(text, marker);
         });
}

bool is_na(std::string_view text) { return equals_in_any_case(text, "na"); }

bool is_date(std::string_view text) {
  if (text.size() > kLongestDate || !has_digit(text)) return false;
  const std::string shape = outline(text);
  if (has(shape, 'M')) return std::ranges::count(shape, 'w') <= 3;
  constexpr std::array<std::string_view, 11> kStarts{
      "y-d", "y/d", "y.d.d", "d/d/y", "d-d-y", "d.d.y", "d/d/d", "d-d-d", "d.d.d", "d:d", "y年d"};
  return shape == "d/y" ||
         std::ranges::any_of(kStarts, [&](auto start) { return shape.starts_with(start); });
}

bool is_date_in(std::string_view text, const char* format) {
  std::tm time{};
  const std::string terminated(text);
  const char* end = strptime(terminated.c_str(), format, &time);
  return end != nullptr && *end == '\0' && time.tm_year >= 0 && time.tm_year < 200;  // from 1900
}

Markers::Markers(const Column& column, ElementType stored) {
  for (const std::string& text : column.kept_markers) {
    markers_.push_back({Kind::kept, fold(text), marked_number(trim(text), stored)});
  }
  for (const std::string& text : column.hole_markers) {
    markers_.push_back({Kind::hole, fold(text), marked_number(trim(text), stored)});
  }
}

Markers::Kind Markers::of_text(std::string_view text) const {
  if (markers_.empty()) return Kind::none;
  const auto found = std::ranges::find(markers_, fold(text), &Marker::text);
  return found != markers_.end() ? found->kind : of_number(bare_number(text));
}

}  // namespace fillnet
