// A delimited text file, and where its rows are. No cell has been interpreted yet.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "io/bytes.hpp"
#include "io/csv.hpp"
#include "io/pieces.hpp"
#include "io/read_options.hpp"

namespace fillnet {

// Whole lines of a table, in memory. The pieces, end to end, are the file.
struct TablePiece {
  std::string text;
  Dialect dialect;
  size_t width = 0;
  size_t first_byte = 0;
  int first_row = 0;
  size_t first_line = 1;
  std::vector<uint32_t> row_starts;  // of the data rows

  int rows() const { return static_cast<int>(row_starts.size()); }

  // Gives exactly `width` cells. Those that a short row leaves out are empty.
  void split(int row, Cells& cells) const;

  // In the file.
  size_t line_at(size_t offset) const { return first_line - 1 + fillnet::line_at(text, offset); }
  size_t line_of(int row) const { return line_at(row_starts[row]); }
};

struct Table {
  struct Cut {
    size_t byte = 0;
    int row = 0;
    size_t line = 1;
  };

  Bytes text;
  std::string top;            // the text to the end of the header, or else of the first row
  std::string wide_encoding;  // what `text` was converted from, and is converted back to
  Dialect dialect;
  std::optional<size_t> header;    // where the row of names starts
  bool has_row_names = false;      // which, as R writes them, have no cell in the header
  std::vector<std::string> names;  // one for each column, empty where there is none
  std::vector<Cut> cuts;           // where each piece starts, and then where the last one ends
  Bytes row_starts;                // those of the pieces, end to end

  int rows() const { return cuts.back().row; }
  size_t width() const { return names.size(); }
  int pieces() const { return static_cast<int>(cuts.size()) - 1; }

  TablePiece piece(int index) const;
  TablePiece piece_with(int row) const;
  size_t line_of(int row) const;

  // Only these rows of a piece, which so loses its row and line numbers.
  TablePiece some_rows(int piece, const RowTest&) const;
};

inline constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

Table open_table(const Bytes&, const ReadOptions&, Notes&);

}  // namespace fillnet
