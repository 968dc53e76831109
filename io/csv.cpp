#include "io/csv.hpp"

#include <array>
#include <exception>
#include <map>

#include "io/limits.hpp"
#include "io/number.hpp"
#include "io/text.hpp"

namespace fillnet {
namespace {

constexpr size_t kSampleRows = 200;
constexpr size_t kSampleBytes = kMiB / 4;
constexpr size_t kFewestSampleRows = 8;

bool is_line_end(char c) { return c == '\n' || c == '\r'; }
bool is_space(char c) { return c == ' ' || c == '\t'; }

class RowSplitter {
 public:
  RowSplitter(std::string_view text, size_t start, Dialect dialect, size_t first_line)
      : text_(text),
        at_(start),
        dialect_(dialect),
        first_line_(first_line),
        other_(dialect.aligned ? '\t' : '\n') {}

  size_t split(Cells& cells) {
    cells.clear();
    if (dialect_.aligned) skip_spaces();
    do {
      if (!dialect_.aligned) take_plain_cells(cells);
      if (cells.size() > kMaxColumns) {
        fail("line {} is past the limit of {} columns", line(at_), with_commas(kMaxColumns));
      }
      cells.push_back(take_cell());
    } while (take_separator());

    if (at_ + 1 < text_.size() && text_[at_] == '\r' && text_[at_ + 1] == '\n') ++at_;
    return std::min(at_ + 1, text_.size());
  }

 private:
  size_t line(size_t offset) const { return first_line_ - 1 + line_at(text_, offset); }
  bool at_row_end() const { return at_ == text_.size() || is_line_end(text_[at_]); }
  bool ends_cell(char c) const { return c == dialect_.separator || c == other_ || is_line_end(c); }

  void skip_spaces() {
    while (at_ < text_.size() && is_space(text_[at_])) ++at_;
  }

  bool take_separator() {
    if (at_row_end()) return false;
    ++at_;
    if (!dialect_.aligned) return true;
    skip_spaces();
    return !at_row_end();
  }

  size_t after_padding(size_t at) const {
    while (at < text_.size() && is_space(text_[at]) && !ends_cell(text_[at])) ++at;
    return at;
  }

  // Returns the place after the quote that closes the one at `open`.
  size_t after_quotes(size_t open) const {
    size_t close = text_.find('"', open + 1);
    while (close < text_.size() - 1 && text_[close + 1] == '"') close = text_.find('"', close + 2);
    if (close == std::string_view::npos) fail("line {}: a quote is never closed", line(open));

    // Text after the close is harmless within a line. Across lines, a stray quote has eaten rows.
    const size_t next = after_padding(close + 1);
    if (next < text_.size() && !ends_cell(text_[next]) &&
        std::ranges::any_of(text_.substr(open, close - open), is_line_end)) {
      fail("line {}: a quote is not closed at the end of its cell", line(open));
    }
    return close + 1;
  }

  // Takes the cells whose separators come before the next quote or line end. It finds them with no
  // branch, since one would be mispredicted at nearly every cell.
  void take_plain_cells(Cells& cells) {
    constexpr size_t kReach = 256;
    static constexpr auto kStops = [] {
      std::array<bool, 256> stops{};
      stops['"'] = stops['\n'] = stops['\r'] = true;
      return stops;
    }();
    const std::string_view ahead = text_.substr(at_, kReach);
    const char separator = dialect_.separator;
    std::array<uint16_t, kReach> ends;
    size_t count = 0;
    for (size_t i = 0; i < ahead.size() && !kStops[static_cast<uint8_t>(ahead[i])]; ++i) {
      ends[count] = static_cast<uint16_t>(i);
      count += ahead[i] == separator ? 1 : 0;
    }
    size_t start = 0;
    for (size_t k = 0; k < count; start = ends[k++] + 1) {
      cells.emplace_back(ahead.data() + start, ends[k] - start);
    }
    at_ += start;
  }

  std::string_view take_cell() {
    const size_t start = at_;
    size_t end = after_padding(start);
    if (end < text_.size() && text_[end] == '"') end = after_quotes(end);
    while (end < text_.size() && !ends_cell(text_[end])) ++end;
    if (end - start > kMaxCellBytes) {
      fail("line {}: a cell is past the limit of {} MiB", line(start), kMaxCellBytes / kMiB);
    }
    at_ = end;
    return {text_.data() + start, end - start};
  }

  std::string_view text_;
  size_t at_;
  Dialect dialect_;
  size_t first_line_;
  char other_;  // a second separator, or a line end if there is none
};

// Appends to `rows`, which keeps what came before an error.
void take_sample(std::string_view text, size_t start, Dialect dialect,
                 std::vector<SampleRow>& rows) {
  Cells cells;
  bool follows_blank = false;
  for (size_t at = start; at < text.size() && rows.size() < kSampleRows;) {
    if (at - start > kSampleBytes && rows.size() >= kFewestSampleRows) return;
    const size_t next = split_row(text, at, dialect, cells);
    if (!is_blank(cells)) rows.push_back({at, cells, follows_blank});
    follows_blank = is_blank(cells);
    at = next;
  }
}

// Splitting at the wrong character leaves the right one, or halves of quotes, inside the cells.
bool is_clean(std::string_view cell) {
  const auto [text, quoted] = content_of(cell);
  if (quoted) return text.find('"') == text.find("\"\"");
  if (text.find_first_of(",;|\t\" ") == std::string_view::npos || parse_number(text)) return true;
  return text.find_first_of(",;|\t\"") == std::string_view::npos &&
         text.find_first_not_of("0123456789 -") != std::string_view::npos;
}

// From 0, if the dialect splits nothing, to 2.
double fitness(const std::vector<SampleRow>& rows, Dialect dialect) {
  const size_t width = usual_width(rows);
  if (width < 2) return 0;
  double even = 0;
  double clean = 0;
  for (const SampleRow& row : rows) {
    even += row.cells.size() == width ? 1 : row.cells.size() > 1 ? 0.5 : 0;
    clean += static_cast<double>(std::ranges::count_if(row.cells, is_clean)) /
             static_cast<double>(row.cells.size());
  }
  const auto count = static_cast<double>(rows.size());
  // Spaces also occur within a single column of text.
  if (dialect.separator == ' ' && even < 0.7 * count) return 0;
  return (even + clean) / count;
}

}  // namespace

size_t split_row(std::string_view text, size_t start, Dialect dialect, Cells& cells,
                 size_t first_line) {
  return RowSplitter(text, start, dialect, first_line).split(cells);
}

size_t line_at(std::string_view text, size_t offset) {
  const std::string_view before = text.substr(0, offset);
  size_t line = 1;
  for (size_t at = 0; (at = before.find('\n', at)) != std::string_view::npos; ++at) ++line;
  for (size_t at = 0; (at = before.find('\r', at)) != std::string_view::npos; ++at) {
    if (text.substr(at + 1, 1) != "\n") ++line;
  }
  return line;
}

Content content_of(std::string_view cell) {
  cell = trim(cell);
  const bool quoted = cell.size() >= 2 && cell.front() == '"' && cell.back() == '"';
  return {quoted ? trim(cell.substr(1, cell.size() - 2)) : cell, quoted};
}

std::string cell_text(std::string_view cell) {
  const Content content = content_of(cell);
  std::string text;
  for (size_t i = 0; i < content.text.size(); ++i) {
    text += content.text[i];
    if (content.quoted && content.text.substr(i, 2) == "\"\"") ++i;
  }
  return text;
}

std::string make_cell(std::string text, Dialect dialect, bool always_quote) {
  const auto needs_quotes = [&](char c) {
    return c == dialect.separator || c == '"' || is_line_end(c) || (dialect.aligned && is_space(c));
  };
  if (!always_quote && std::ranges::none_of(text, needs_quotes)) return text;
  std::string cell = "\"";
  for (const char c : text) cell.append(c == '"' ? 2 : 1, c);
  return cell + '"';
}

bool is_blank(const Cells& cells) {
  // In a table of one column, "" is the only way to write a hole.
  if (cells.size() == 1) return trim(cells[0]).empty();
  return std::ranges::all_of(cells, [](auto cell) { return content_of(cell).text.empty(); });
}

std::vector<SampleRow> sample_rows(std::string_view text, size_t start, Dialect dialect) {
  std::vector<SampleRow> rows;
  take_sample(text, start, dialect, rows);
  return rows;
}

size_t usual_width(const std::vector<SampleRow>& rows) {
  std::map<size_t, size_t> counts;
  for (const SampleRow& row : rows) ++counts[row.cells.size()];
  // Lines of one cell may be a title or notes, so they count for half. A tie goes to the widest.
  counts[1] /= 2;
  size_t usual = 1;
  for (const auto& [width, count] : counts) {
    if (count >= counts[usual]) usual = width;
  }
  return usual;
}

Dialect guess_dialect(std::string_view text, size_t start) {
  Dialect best;
  double best_fitness = 0;
  std::exception_ptr first_error;
  // A tie goes to the character that is least likely to be part of a cell.
  for (const Dialect dialect : {Dialect{'\t'}, Dialect{';'}, Dialect{'|'}, Dialect{','},
                                Dialect{' ', true}, Dialect{' '}}) {
    std::vector<SampleRow> rows;
    try {
      take_sample(text, start, dialect, rows);
    } catch (const std::runtime_error&) {
      if (!first_error) first_error = std::current_exception();
    }
    if (const double score = fitness(rows, dialect); score > best_fitness) {
      best = dialect;
      best_fitness = score;
    }
  }
  if (best_fitness == 0 && first_error) std::rethrow_exception(first_error);
  return best;
}

}  // namespace fillnet
