#include "io/table_write.hpp"

#include <utility>

#include "io/input.hpp"
#include "io/limits.hpp"
#include "io/text.hpp"

namespace fillnet {
namespace {

// Collects text, and writes it in the table's encoding.
class TextWriter {
 public:
  TextWriter(const Table& table, OutputFile& file) : encoding_(table.wide_encoding), file_(file) {}

  void add(std::string_view text) {
    if (text.size() > kMiB && encoding_.empty()) {
      flush();
      file_.write(text);
      return;
    }
    buffer_ += text;
    if (buffer_.size() > kMiB / 4) flush();
  }

  void flush() {
    if (!encoding_.empty()) buffer_ = recode(buffer_, "UTF-8", encoding_);
    file_.write(buffer_);
    buffer_.clear();
  }

 private:
  const std::string& encoding_;
  OutputFile& file_;
  std::string buffer_;
};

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

// Copies the text, with new_cell(row, j) in each cell for which changes(row, j).
template <class Changes, class NewCell>
void splice(const Table& table, OutputFile& file, Changes changes, NewCell new_cell) {
  TextWriter writer(table, file);
  const char* copied = table.text.data();
  const auto copy_up_to = [&](const char* end) { writer.add({std::exchange(copied, end), end}); };
  const auto width = static_cast<int>(table.width());
  Cells cells;
  for (int i = 0; i < table.rows(); ++i) {
    cells.clear();
    for (int j = 0; j < width; ++j) {
      if (!changes(i, j)) continue;
      if (cells.empty()) split_row(table.text, table.row_starts[i], table.dialect, cells);
      while (std::ssize(cells) <= j) {  // a short row grows
        copy_up_to(cells.back().end());
        writer.add({&table.dialect.separator, 1});
        cells.emplace_back(copied, copied);
      }
      const std::string_view core = core_of(cells[j]);
      copy_up_to(core.begin());
      writer.add(new_cell(i, j));
      copied = core.end();
    }
  }
  copy_up_to(table.text.data() + table.text.size());
  writer.flush();
}

std::string_view line_end_of(const Table& table) {
  Cells cells;
  const size_t next =
      split_row(table.text, table.header.value_or(table.row_starts[0]), table.dialect, cells);
  const std::string_view top = std::string_view(table.text).substr(0, next);
  return top.ends_with("\r\n") ? "\r\n" : top.ends_with('\r') ? "\r" : "\n";
}

std::string long_header(const Table& table) {
  Cells cells;
  if (table.header) split_row(table.text, *table.header, table.dialect, cells);
  if (table.has_row_names) cells.insert(cells.begin(), "\"\"");
  std::string header(table.text.starts_with(kByteOrderMark) ? kByteOrderMark : "");
  header += fmt::format(".imp{}.id", table.dialect.separator);
  for (size_t j = 0; j < table.width(); ++j) {
    if (is_one_of(table.names[j], {".imp", ".id"})) {
      fail("the table already has a column {}", in_quotes(table.names[j]));
    }
    header += table.dialect.separator;
    header += table.header ? std::string(cells[j]) : fmt::format("V{}", j + 1);
  }
  return header;
}

std::string long_row(const Table& table, const Frame& given, const Frame& drawn, int i) {
  Cells cells;
  table.split(i, cells);
  std::string row = std::to_string(i + 1);
  for (int j = 0; j < given.width(); ++j) {
    row += table.dialect.separator;
    if (!given.has_hole(i, j)) {
      row += cells[j];
    } else if (is_hole(drawn.data[i][j])) {
      row += "NA";
    } else {
      // R would take " male" and "male" for two categories.
      row.append(cells[j].begin(), core_of(cells[j]).begin());
      row += cell_for(drawn.columns[j], drawn.data[i][j], table.dialect);
    }
  }
  return row;
}

// The spelling of the first hole in a column that is filled. With none, the plainest marker.
std::string own_marker(const Table& table, const Frame& given) {
  Cells cells;
  for (int i = 0; i < table.rows(); ++i) {
    for (int j = 0; j < given.width(); ++j) {
      if (!given.has_hole(i, j) || !is_filled(given.columns[j].role)) continue;
      table.split(i, cells);
      return std::string(trim(cells[j]));
    }
  }
  return table.dialect.separator == ' ' ? "NA" : "";
}

}  // namespace

void write_table(const Table& table, const Frame& given, const Frame& filled, OutputFile& file) {
  splice(
      table, file,
      [&](int i, int j) { return is_hole(given.data[i][j]) && !is_hole(filled.data[i][j]); },
      [&](int i, int j) { return cell_for(filled.columns[j], filled.data[i][j], table.dialect); });
}

void write_long_table(const Table& table, const Frame& given, int draws,
                      const std::function<Frame(int)>& draw, OutputFile& file) {
  TextWriter writer(table, file);
  const std::string_view line_end = line_end_of(table);
  writer.add(long_header(table).append(line_end));
  const auto add_rows = [&](int imputation, const Frame& drawn) {
    for (int i = 0; i < table.rows(); ++i) {
      writer.add(fmt::format("{}{}{}{}", imputation, table.dialect.separator,
                             long_row(table, given, drawn, i), line_end));
    }
  };
  add_rows(0, given);
  for (int k = 0; k < draws; ++k) add_rows(k + 1, draw(k));
  writer.flush();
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
  splice(
      table, file, [&](int i, int j) { return is_hidden(i, j) && !given.has_hole(i, j); },
      [&](int i, int) { return marker.empty() && is_wiped(i) ? "NaN" : marker; });
}

}  // namespace fillnet
