// A delimited text file, and where its rows are. No cell has been interpreted yet.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "io/csv.hpp"
#include "io/read_options.hpp"

namespace fillnet {

struct Table {
  std::string text;
  std::string wide_encoding;  // what `text` was converted from, and is converted back to
  Dialect dialect;
  std::optional<size_t> header;    // where the row of names starts
  bool has_row_names = false;      // which, as R writes them, have no cell in the header
  std::vector<std::string> names;  // one for each column, empty where there is none
  std::vector<size_t> row_starts;  // of the data rows

  int rows() const { return static_cast<int>(row_starts.size()); }
  size_t width() const { return names.size(); }

  // Gives exactly width() cells. Those that a short row leaves out are empty.
  void split(int row, Cells& cells) const;

  size_t line_of(int row) const { return line_at(text, row_starts[row]); }
};

inline constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

Table open_table(std::string bytes, const ReadOptions&, Notes&);

}  // namespace fillnet
