#include "io/number.hpp"

#include <array>
#include <charconv>
#include <cmath>

#include "io/text.hpp"

namespace fillnet {
namespace {

constexpr size_t kLongestNumber = 400;
constexpr size_t kLongestUnit = 12;
constexpr std::string_view kMinusSign = "−";

bool take(std::string_view& text, std::string_view start) {
  if (!text.starts_with(start)) return false;
  text.remove_prefix(start.size());
  return true;
}

size_t leading_digits(std::string_view text) {
  return std::ranges::find_if_not(text, is_digit) - text.begin();
}

std::string_view take_digits(std::string_view& text) {
  const std::string_view digits = text.substr(0, leading_digits(text));
  text.remove_prefix(digits.size());
  return digits;
}

// Returns whether the sign was a minus.
bool take_sign(std::string_view& text) {
  return !take(text, "+") && (take(text, "-") || take(text, kMinusSign));
}

// The same, or an accountant's brackets.
bool take_minus(std::string_view& text) {
  if (!text.ends_with(')') || !take(text, "(")) return take_sign(text);
  text.remove_suffix(1);
  return true;
}

std::string_view take_currency(std::string_view& text) {
  size_t end =
      std::min({text.find_first_of("0123456789+-.,("), text.find(kMinusSign), text.size()});
  if (!is_currency(text.substr(0, end))) end = 0;
  const std::string_view currency = text.substr(0, end);
  text.remove_prefix(end);
  return currency;
}

// Appends the groups of three digits that follow, and returns what separates them.
std::string_view take_groups(std::string_view& text, char point, std::string& digits) {
  if (digits.empty() || digits.size() > 3 || digits[0] == '0' || text.size() < 4) return {};
  for (const std::string_view group :
       {point == '.' ? "," : ".", " ", "'", "’", "\u00A0", "\u202F", "\xA0"}) {
    const size_t before = digits.size();
    while (text.starts_with(group) && leading_digits(text.substr(group.size())) == 3) {
      text.remove_prefix(group.size());
      digits += take_digits(text);
    }
    if (digits.size() > before) return group;
  }
  return {};
}

std::optional<int> take_exponent(std::string_view& text) {
  std::string_view rest = text;
  if (!take(rest, "e") && !take(rest, "E")) return std::nullopt;
  const bool negative = take_sign(rest);
  const std::string_view digits = take_digits(rest);
  if (digits.empty() || digits.size() > 3) return std::nullopt;
  text = rest;
  const int exponent = std::stoi(std::string(digits));
  return negative ? -exponent : exponent;
}

bool can_be_unit(std::string_view suffix) {
  return suffix.size() <= kLongestUnit && !has_digit(suffix) && suffix.find_first_of(".,") != 0;
}

// The fewest digits that give the value back.
std::string shortest(double value, std::chars_format format) {
  std::array<char, kLongestNumber> text;
  return {text.data(), std::to_chars(text.begin(), text.end(), value, format).ptr};
}

}  // namespace

std::optional<double> parse_plain(std::string_view text) {
  double value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  if (error != std::errc() || end != text.end() || !std::isfinite(value)) return std::nullopt;
  return value;
}

std::optional<Number> parse_number(std::string_view text, char point) {
  if (text.size() > kLongestNumber) return std::nullopt;
  Number number;
  int minuses = 0;
  if (take_minus(text)) ++minuses;
  number.prefix = take_currency(text);
  if (!number.prefix.empty()) {
    if (text == "-") return number;  // an accountant's zero
    if (take_minus(text)) ++minuses;
  }

  std::string plain(take_digits(text));
  number.group = take_groups(text, point, plain);
  if (take(text, {&point, 1})) {
    const std::string_view decimals = take_digits(text);
    number.places = static_cast<int>(decimals.size());
    plain.append(".").append(decimals);
  }
  number.exponent = take_exponent(text);
  if (number.exponent) plain += fmt::format("e{}", *number.exponent);
  if (take(text, "-")) {
    if (!text.empty()) return std::nullopt;
    ++minuses;
  }
  number.suffix = text;

  const std::optional<double> value = parse_plain(plain);
  if (!value || minuses > 1 || !can_be_unit(number.suffix)) return std::nullopt;
  number.value = minuses == 1 ? -*value : *value;
  return number;
}

std::optional<Number> parse_number(std::string_view text) {
  const std::optional<Number> number = parse_number(text, '.');
  return number ? number : parse_number(text, ',');
}

bool has_unit_of(const Number& number, const Look& look) {
  const auto suits = [&](std::string_view affix, std::string_view usual) {
    return affix == usual || trim(affix) == trim(usual) ||
           (affix.empty() && (is_currency(usual) || number.value == 0)) ||
           (usual.empty() && is_currency(affix));
  };
  return suits(number.prefix, look.prefix) && suits(number.suffix, look.suffix);
}

bool is_currency(std::string_view affix) {
  // The last three are the euro, pound and yen of Windows-1252.
  return !affix.empty() &&
         is_one_of(trim(affix), {"$", "€", "£", "¥", "₹", "₩", "₽", "R$", "US$", "A$", "C$",
                                 "USD", "EUR", "GBP", "CHF", "JPY", "\x80", "\xA3", "\xA5"});
}

double round_like(double value, const Look& look) {
  if (look.places < 0) return value;
  if (look.scientific) {
    return parse_plain(fmt::format("{:.{}e}", value, look.places)).value_or(value);
  }
  // Beyond these a double holds neither the power of ten nor the digits exactly.
  const double scale = std::pow(10.0, look.places);
  if (scale > 1e22 || std::abs(value) * scale > 9e15) return value;
  return std::round(value * scale) / scale;
}

std::string format_number(double value, const Look& look) {
  const std::string plain = shortest(
      std::abs(value), look.scientific ? std::chars_format::scientific : std::chars_format::fixed);
  std::string_view rest = plain;
  const std::string_view whole = take_digits(rest);
  take(rest, ".");
  const std::string_view decimals = take_digits(rest);

  std::string text(value < 0 ? 1 : 0, '-');
  text += look.prefix;
  for (size_t i = 0; i < whole.size(); ++i) {
    if (i > 0 && (whole.size() - i) % 3 == 0) text += look.group;
    text += whole[i];
  }
  const size_t places = std::max<size_t>(decimals.size(), look.padding);
  if (places > 0) text.append(1, look.point).append(decimals).append(places - decimals.size(), '0');
  text.append(rest).append(look.suffix);
  return text;
}

}  // namespace fillnet
