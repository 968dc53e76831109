// Numbers as people write them: "1.234,50 €", "(12)", "45%", "3e-4".
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace fillnet {

// How a column's cells are written, so that its fills can be written alike.
struct Look {
  int places = -1;          // fills are rounded to this many decimals; -1 if they are not
  int padding = 0;          // and given at least this many
  bool scientific = false;  // both then count the decimals before the exponent
  char point = '.';
  std::string group;  // between thousands
  std::string prefix;
  std::string suffix;
  bool quoted = false;

  bool operator==(const Look&) const = default;
};

struct Number {
  double value = 0;
  int places = 0;  // the digits after the point, as written
  std::optional<int> exponent;
  std::string_view group;
  std::string_view prefix;  // a currency
  std::string_view suffix;  // a currency, a percent sign or a unit
};

// Only what C would write: no padding, no affixes, and nothing infinite.
std::optional<double> parse_plain(std::string_view text);

// `point` is '.' or ','. The other one may group thousands, as may a space or an apostrophe.
std::optional<Number> parse_number(std::string_view text, char point);

// With either point, for text whose column is not known yet. A period is tried first.
std::optional<Number> parse_number(std::string_view text);

// Whether the number is in the column's unit. A currency may be left out, and zero needs no unit.
bool has_unit_of(const Number&, const Look&);

bool is_currency(std::string_view affix);

double round_like(double value, const Look&);
std::string format_number(double value, const Look&);

}  // namespace fillnet
