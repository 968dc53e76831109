#include "io/table_write.hpp"

#include <utility>

#include "io/input.hpp"
#include "io/text.hpp"

namespace fillnet {
namespace {

std::string encoded(const Table& table, std::string text) {
  if (table.wide_encoding.empty()) return text;
  return recode(text, "UTF-8", table.wide_encoding);
}

std::string cell_for(const Column& column, double value, Dialect dialect) {
  return make_cell(column.levels.empty() ? format_number(value, column.look)
                                         : column.levels[static_cast<size_t>(value)],
                   dialect, column.look.quoted);
}

// The part of a cell that a new text replaces: all but the padding.
std::string_view core_of(std::string_view cell) {
  const std::string_view core = trim(cell);
  return core.empty() ? cell.substr(cell.size()) : core;
}

// The text, with new_cell(row, j) in each cell for which changes(row, j).
template <class Changes, class NewCell>
std::string splice(const TablePiece& piece, Changes changes, NewCell new_cell) {
  std::string text;
  text.reserve(piece.text.size() + piece.text.size() / 4);
  const char* copied = piece.text.data();
  const auto copy_up_to = [&](const char* end) { text.append(std::exchange(copied, end), end); };
  const auto width = static_cast<int>(piece.width);
  Cells cells;
  for (int i = 0; i < piece.rows(); ++i) {
    cells.clear();
    for (int j = 0; j < width; ++j) {
      if (!changes(i, j)) continue;
      if (cells.empty()) split_row(piece.text, piece.row_starts[i], piece.dialect, cells);
      while (std::ssize(cells) <= j) {  // a short row grows
        copy_up_to(cells.back().end());
        text += piece.dialect.separator;
        cells.emplace_back(copied, copied);
      }
      const std::string_view core = core_of(cells[j]);
      copy_up_to(core.begin());
      text += new_cell(i, j);
      copied = core.end();
    }
  }
  copy_up_to(piece.text.data() + piece.text.size());
  return text;
}

std::string_view line_end_of(const Table& table) {
  return table.top.ends_with("\r\n") ? "\r\n" : table.top.ends_with('\r') ? "\r" : "\n";
}

void append_long_cells(const Cells& cells, const Frame& given, const Frame& drawn, int i,
                       Dialect dialect, std::string& text) {
  for (int j = 0; j < given.width(); ++j) {
    text += dialect.separator;
    if (!given.has_hole(i, j)) {
      text += cells[j];
    } else if (is_hole(drawn.data[i][j])) {
      text += "NA";
    } else {
      // R would take " male" and "male" for two categories.
      text.append(cells[j].begin(), core_of(cells[j]).begin());
      text += cell_for(drawn.columns[j], drawn.data[i][j], dialect);
    }
  }
}

// The spelling of the first hole in a column that is filled. With none, the plainest marker.
std::string own_marker(const Table& table, const Frame& given) {
  for (int i = 0, k = 0; i < table.rows(); ++i) {
    while (i >= table.cuts[k + 1].row) ++k;
    for (int j = 0; j < given.width(); ++j) {
      if (!given.has_hole(i, j) || !is_filled(given.columns[j].role)) continue;
      const TablePiece piece = table.piece(k);
      Cells cells;
      piece.split(i - piece.first_row, cells);
      return std::string(trim(cells[j]));
    }
  }
  return table.dialect.separator == ' ' ? "NA" : "";
}

}  // namespace

std::string filled_piece(const Table& table, int piece_index, const Frame& given,
                         const Frame& filled) {
  const auto changes = [&](int i, int j) {
    return is_hole(given.data[i][j]) && !is_hole(filled.data[i][j]);
  };
  const auto new_cell = [&](int i, int j) {
    return cell_for(filled.columns[j], filled.data[i][j], table.dialect);
  };
  return encoded(table, splice(table.piece(piece_index), changes, new_cell));
}

std::string long_header(const Table& table) {
  Cells cells;
  if (table.header) split_row(table.top, *table.header, table.dialect, cells);
  if (table.has_row_names) cells.insert(cells.begin(), "\"\"");
  std::string header(table.top.starts_with(kByteOrderMark) ? kByteOrderMark : "");
  header += fmt::format(".imp{}.id", table.dialect.separator);
  for (size_t j = 0; j < table.width(); ++j) {
    if (is_one_of(table.names[j], {".imp", ".id"})) {
      fail("the table already has a column {}", in_quotes(table.names[j]));
    }
    header += table.dialect.separator;
    header += table.header ? std::string(cells[j]) : fmt::format("V{}", j + 1);
  }
  return encoded(table, header.append(line_end_of(table)));
}

std::string long_piece(const Table& table, int piece_index, int imputation, const Frame& given,
                       const Frame& drawn) {
  const TablePiece piece = table.piece(piece_index);
  const std::string start = std::to_string(imputation) + table.dialect.separator;
  std::string text;
  Cells cells;
  for (int i = 0; i < piece.rows(); ++i) {
    piece.split(i, cells);
    text.append(start).append(std::to_string(piece.first_row + i + 1));
    append_long_cells(cells, given, drawn, i, table.dialect, text);
    text += line_end_of(table);
  }
  return encoded(table, std::move(text));
}

void write_table_with_holes(const Table& table, const Frame& given, const std::vector<bool>& hidden,
                            OutputFile& file) {
  const std::string marker = own_marker(table, given);
  const auto is_hidden = [&](int i, int j) { return hidden.at(i * table.width() + j); };
  // A row of empty cells would be read as no row at all.
  const auto is_wiped = [&](int i) {
    for (int j = 0; j < given.width(); ++j) {
      if (!is_hidden(i, j) && !given.has_hole(i, j)) return false;
    }
    return true;
  };
  for (int k = 0; k < table.pieces(); ++k) {
    const int first = table.cuts[k].row;
    const auto changes = [&](int i, int j) {
      return is_hidden(first + i, j) && !given.has_hole(first + i, j);
    };
    const auto new_cell = [&](int i, int) {
      return marker.empty() && is_wiped(first + i) ? "NaN" : marker;
    };
    file.write(encoded(table, splice(table.piece(k), changes, new_cell)));
  }
}

}  // namespace fillnet
