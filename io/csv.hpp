// Splitting delimited text into cells. A cell is a view of the file's own bytes, padding and quotes
// included, so that everything around it can be written back unchanged.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace fillnet {

struct Dialect {
  char separator = ',';
  bool aligned = false;  // any run of spaces and tabs separates two cells

  bool operator==(const Dialect&) const = default;
};

using Cells = std::vector<std::string_view>;

// Splits the row that begins at `start`, and returns where the next one begins. A row ends at LF,
// CRLF or CR, and has at least one cell. Errors count the text's lines from `first_line`.
size_t split_row(std::string_view text, size_t start, Dialect, Cells& cells, size_t first_line = 1);

// The line, from 1, on which this byte lies.
size_t line_at(std::string_view text, size_t offset);

// What is inside a cell's padding and quotes. Doubled quotes are still doubled.
struct Content {
  std::string_view text;
  bool quoted;
};
Content content_of(std::string_view cell);

// The text that a cell stands for, and a cell that stands for a text.
std::string cell_text(std::string_view cell);
std::string make_cell(std::string text, Dialect, bool always_quote);

bool is_blank(const Cells&);

// The first rows that are not blank: enough to tell the separator and the header from.
struct SampleRow {
  size_t start;
  Cells cells;
  bool follows_blank;
};
std::vector<SampleRow> sample_rows(std::string_view text, size_t start, Dialect);

// The number of cells that most of the rows have.
size_t usual_width(const std::vector<SampleRow>&);

// The dialect that splits the first rows most evenly into the cleanest cells.
Dialect guess_dialect(std::string_view text, size_t start);

}  // namespace fillnet
