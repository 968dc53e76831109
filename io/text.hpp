// Comparing users' text, and quoting it safely in messages.
#pragma once

#include <fmt/core.h>

#include <algorithm>
#include <initializer_list>
#include <stdexcept>
#include <string>
#include <string_view>

namespace fillnet {

template <class... Values>
[[noreturn]] void fail(fmt::format_string<Values...> message, Values&&... values) {
  throw std::runtime_error(fmt::format(message, std::forward<Values>(values)...));
}

inline bool is_digit(char c) { return c >= '0' && c <= '9'; }
inline bool has_digit(std::string_view text) { return std::ranges::any_of(text, is_digit); }
inline bool all_digits(std::string_view text) {
  return !text.empty() && std::ranges::all_of(text, is_digit);
}
inline bool has(std::string_view text, char c) { return text.find(c) != std::string_view::npos; }
inline bool is_one_of(std::string_view text, std::initializer_list<std::string_view> choices) {
  return std::ranges::find(choices, text) != choices.end();
}

// Without the spaces, tabs, no-break spaces and NULs at either end.
std::string_view trim(std::string_view text);

// Trimmed, in lower case, and with single plain spaces. Bytes that are not UTF-8 stay as they are.
std::string fold(std::string_view text);

bool is_utf8(std::string_view text);

// With control characters and bytes that are not UTF-8 written as \xNN, so that they cannot drive a
// terminal. Text longer than `most` characters is cut.
std::string printable(std::string_view text, size_t most = std::string::npos);

// The terminal cells that printable text takes.
size_t display_width(std::string_view text);

std::string in_quotes(std::string_view text);   // for a message: printable, short, and in '...'
std::string shell_word(std::string_view text);  // for a flag that a message suggests

std::string with_commas(size_t number);                    // "12,345"
std::string counted(size_t count, std::string_view noun);  // "1 row", "2 rows"

// Runs `work`, and names the file in any error that it throws.
template <class Work>
auto naming_file(std::string_view name, Work work) {
  try {
    return work();
  } catch (const std::runtime_error& error) {
    fail("{}: {}", printable(name), error.what());
  }
}

}  // namespace fillnet
