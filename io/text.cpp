#include "io/text.hpp"

#include <array>
#include <climits>
#include <clocale>
#include <cwchar>
#include <cwctype>

namespace fillnet {
namespace {

// Makes this thread's C library read UTF-8, whatever the user's locale is.
class Utf8Locale {
 public:
  Utf8Locale() : previous_(uselocale(utf8())) {}
  ~Utf8Locale() { uselocale(previous_); }
  Utf8Locale(const Utf8Locale&) = delete;
  Utf8Locale& operator=(const Utf8Locale&) = delete;

 private:
  static locale_t utf8() {
    static locale_t locale = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
    return locale;
  }
  locale_t previous_;
};

constexpr wchar_t kNotUtf8 = -1;
constexpr wchar_t kLastCharacter = 0x10FFFF;

// Calls visit(character, its bytes).
template <class Visit>
void for_each_character(std::string_view text, Visit visit) {
  const Utf8Locale locale;
  while (!text.empty()) {
    std::mbstate_t state{};
    wchar_t character = 0;
    size_t size = std::max<size_t>(std::mbrtowc(&character, text.data(), text.size(), &state), 1);
    if (size > text.size() || character > kLastCharacter) {
      character = kNotUtf8;
      size = 1;
    }
    visit(character, text.substr(0, size));
    text.remove_prefix(size);
  }
}

bool is_padding(char c) { return c == ' ' || c == '\t' || c == '\0'; }

// East Asian keyboards type a second, wide copy of ASCII.
wchar_t narrowed(wchar_t c) { return c >= L'！' && c <= L'～' ? c - L'！' + L'!' : c; }

}  // namespace

std::string_view trim(std::string_view text) {
  constexpr std::string_view kNoBreakSpace = "\xC2\xA0";
  while (!text.empty() && (is_padding(text.front()) || text.starts_with(kNoBreakSpace))) {
    text.remove_prefix(is_padding(text.front()) ? 1 : 2);
  }
  while (!text.empty() && (is_padding(text.back()) || text.ends_with(kNoBreakSpace))) {
    text.remove_suffix(is_padding(text.back()) ? 1 : 2);
  }
  return text;
}

std::string fold(std::string_view text) {
  std::string folded;
  for_each_character(trim(text), [&](wchar_t character, std::string_view bytes) {
    if (character == kNotUtf8) {
      folded += bytes;
      return;
    }
    if (character == L'\u00A0' || std::iswspace(character) != 0) {
      if (!folded.ends_with(' ')) folded += ' ';
      return;
    }
    std::array<char, MB_LEN_MAX> lower{};
    std::mbstate_t state{};
    const auto lowered = static_cast<wchar_t>(std::towlower(narrowed(character)));
    folded.append(lower.data(), std::wcrtomb(lower.data(), lowered, &state));
  });
  return folded;
}

bool is_utf8(std::string_view text) {
  bool valid = true;
  for_each_character(text, [&](wchar_t c, std::string_view) { valid = valid && c != kNotUtf8; });
  return valid;
}

std::string printable(std::string_view text, size_t most) {
  std::string shown;
  size_t count = 0;
  for_each_character(text, [&](wchar_t character, std::string_view bytes) {
    if (count++ >= most) return;
    if (character != kNotUtf8 && std::iswcntrl(character) == 0) {
      shown += bytes;
      return;
    }
    for (const char byte : bytes) shown += fmt::format("\\x{:02X}", static_cast<uint8_t>(byte));
  });
  return count > most ? shown + "…" : shown;
}

size_t display_width(std::string_view text) {
  size_t width = 0;
  for_each_character(text, [&](wchar_t c, std::string_view) { width += std::max(wcwidth(c), 0); });
  return width;
}

std::string in_quotes(std::string_view text) { return fmt::format("'{}'", printable(text, 60)); }

std::string shell_word(std::string_view text) {
  const auto is_plain = [](char c) {
    return std::isalnum(static_cast<uint8_t>(c)) != 0 || has("_-.,=:/+", c);
  };
  if (!text.empty() && std::ranges::all_of(text, is_plain)) return std::string(text);
  std::string word = "'";
  for (const char c : printable(text, 60)) word += c == '\'' ? "'\\''" : std::string(1, c);
  return word + "'";
}

std::string with_commas(size_t number) {
  std::string text = std::to_string(number);
  for (size_t end = text.size(); end > 3; end -= 3) text.insert(end - 3, 1, ',');
  return text;
}

std::string counted(size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", with_commas(count), noun, count == 1 ? "" : "s");
}

}  // namespace fillnet
