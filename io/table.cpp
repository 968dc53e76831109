#include "io/table.hpp"

#include "io/cell_kinds.hpp"
#include "io/header.hpp"
#include "io/input.hpp"
#include "io/limits.hpp"
#include "io/text.hpp"

namespace fillnet {
namespace {

constexpr size_t kRowsCompared = 50;

bool is_empty(std::string_view cell) { return content_of(cell).text.empty(); }

// The number of cells up to the last one that holds something.
size_t used_width(const Cells& cells) {
  return cells.rend() - std::find_if_not(cells.rbegin(), cells.rend(), is_empty);
}

void refuse_other_formats(std::string_view text) {
  if (text.starts_with("PK\x03\x04") || text.starts_with("\xD0\xCF\x11\xE0")) {
    fail("it is a workbook or a zip archive. Save the sheet as CSV, or unpack it");
  }
  // A few NULs may be padding.
  const std::string_view top = text.substr(0, 4096);
  const auto is_binary = [](unsigned char c) { return c < '\t' || (c > '\r' && c < 0x1A); };
  if (16 * std::ranges::count_if(top, is_binary) > std::ssize(top)) {
    fail("it is not text, .npy, IDX, CIFAR-10 or PNG. Save a table as CSV in UTF-8");
  }
  std::string start = fold(top.substr(top.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0));
  std::erase(start, ' ');
  for (const char* opening : {"[{", "[[", "{\"", "<?xml", "<!doctype", "<html", "<table"}) {
    if (start.starts_with(opening)) fail("it is JSON, XML or HTML. Save the table as CSV");
  }
}

// Returns where the rows begin: after a byte-order mark and Excel's "sep=;" line.
size_t find_dialect(Table& table) {
  const std::string_view text = table.text;
  const size_t start = text.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0;
  const std::string_view line = text.substr(start, text.find_first_of("\r\n") - start);
  if (line.size() == 5 && line.starts_with("sep=") && has(",;|\t :", line[4])) {
    table.dialect = {line[4]};
    return start + line.size();
  }
  table.dialect = guess_dialect(text, start);
  return start;
}

void name_columns(Table& table, const std::vector<SampleRow>& sample, const TableTop& top) {
  const std::vector body(sample.begin() + static_cast<ptrdiff_t>(top.first_data), sample.end());
  const size_t width = usual_width(body);
  if (!top.header) {
    table.names.resize(width);
    return;
  }
  const SampleRow& header = sample[*top.header];
  table.header = header.start;
  const auto is_full = [&](const SampleRow& row) { return used_width(row.cells) == width; };
  const auto fits_header = [&](const SampleRow& row) { return row.cells.size() == width - 1; };
  table.has_row_names = fits_header(header) && std::ranges::any_of(body, is_full) &&
                        std::ranges::none_of(body, fits_header);
  if (table.has_row_names) table.names.emplace_back();
  for (const std::string_view cell : header.cells) table.names.push_back(cell_text(cell));
}

// Sorts the lines below the header into data and the rest.
class RowFinder {
 public:
  RowFinder(Table& table, Notes& notes) : table_(table), notes_(notes) {}

  // Returns how many columns are used.
  size_t find(size_t start) {
    for (size_t at = start; at < table_.text.size();) {
      const size_t next = split(at);
      take_row(at);
      at = next;
    }
    drop_footer();
    check_short_rows();
    if (empty_rows_ > 0) notes_.push_back(counted(empty_rows_, "empty row") + " left empty");
    return used_;
  }

 private:
  size_t line(size_t at) const { return line_at(table_.text, at); }
  size_t split(size_t at) { return split_row(table_.text, at, table_.dialect, cells_); }

  void take_row(size_t at) {
    const size_t width = table_.width();
    const size_t used = used_width(cells_);
    if (used == 0 && (width > 1 || is_blank(cells_))) {
      if (cells_.size() > 1 || width == 1) ++empty_rows_;
      return;
    }
    const bool is_comment = cells_.size() != width && cells_[0].starts_with('#') &&
                            (cells_.size() == 1 || cells_[0].starts_with("# "));
    if (is_comment) return;
    if (used > width) {
      fail(
          "line {} has {} cells, and the table has {}. Put quotes round a cell that holds the "
          "separator",
          line(at), cells_.size(), counted(width, "column"));
    }
    used_ = std::max(used_, used);
    if (cells_.size() < width) short_rows_.push_back(at);
    if (cells_.size() == width && is_empty(cells_.back())) ++rows_ending_empty_;
    table_.row_starts.push_back(at);
  }

  // Leaves the row in cells_.
  std::string first_text(size_t row) {
    split(table_.row_starts[row]);
    return fold(content_of(*std::ranges::find_if_not(cells_, is_empty)).text);
  }

  bool is_footer(size_t row) {
    const std::string text = first_text(row);
    const bool is_total = is_one_of(text, {"total", "total:", "totals", "grand total", "sum"});
    const bool is_remark = used_width(cells_) == 1 && !parse_number(text) && !is_usual_marker(text);
    const bool stands_apart =
        cells_.size() == 1 || split(table_.row_starts[row - 1]) < table_.row_starts[row];
    if (!is_total && !(is_remark && stands_apart)) return false;
    // A label that the rows above have too is a category.
    for (size_t above = row - std::min(row, kRowsCompared); above < row; ++above) {
      if (first_text(above) == text) return false;
    }
    return true;
  }

  // A row of totals, a source, or the end of a code fence.
  void drop_footer() {
    std::vector<size_t>& starts = table_.row_starts;
    size_t footer = table_.text.size();
    while (table_.width() > 1 && starts.size() > 1 && is_footer(starts.size() - 1)) {
      footer = starts.back();
      starts.pop_back();
    }
    if (footer == table_.text.size()) return;
    std::erase_if(short_rows_, [&](size_t at) { return at >= footer; });
    notes_.push_back(fmt::format("from line {} on is a footer, left as it is", line(footer)));
  }

  // Some programs leave out the empty cells at the end of a row (Excel in blocks of sixteen rows).
  // Where that is not the file's habit, nobody can tell which cell is the missing one.
  void check_short_rows() {
    if (short_rows_.empty()) return;
    const bool is_habit = short_rows_.size() >= (rows_ending_empty_ == 0 ? 2 : 16) ||
                          short_rows_.size() == table_.row_starts.size();
    if (is_habit && !table_.dialect.aligned) {
      notes_.push_back(fmt::format("the cells left off the end of {} (first on line {}) are holes",
                                   counted(short_rows_.size(), "row"), line(short_rows_[0])));
      return;
    }
    split(short_rows_[0]);
    fail("line {} has {}, and the table has {} columns. Write NA for each missing cell",
         line(short_rows_[0]), counted(cells_.size(), "cell"), table_.width());
  }

  Table& table_;
  Notes& notes_;
  Cells cells_;
  std::vector<size_t> short_rows_;
  size_t used_ = 0;
  size_t empty_rows_ = 0;
  size_t rows_ending_empty_ = 0;
};

}  // namespace

void Table::split(int row, Cells& cells) const {
  split_row(text, row_starts[row], dialect, cells);
  cells.resize(width(), cells.back().substr(cells.back().size()));
}

Table open_table(std::string bytes, const ReadOptions& options, Notes& notes) {
  Table table;
  table.wide_encoding = wide_encoding(bytes);
  table.text =
      table.wide_encoding.empty() ? std::move(bytes) : recode(bytes, table.wide_encoding, "UTF-8");
  refuse_other_formats(table.text);

  const size_t start = find_dialect(table);
  const std::vector<SampleRow> sample = sample_rows(table.text, start, table.dialect);
  if (sample.empty()) fail("it is empty");
  const TableTop top = find_top(sample, options);
  if (top.first_data == sample.size()) fail("it has a header and no data rows");
  name_columns(table, sample, top);

  const size_t first_row = sample[top.first_data].start;
  if (top.first_data > (top.header ? 1 : 0)) {
    notes.push_back(fmt::format("the data starts on line {}; what is above is left as it is",
                                line_at(table.text, first_row)));
  }
  if (!top.header && !options.header) {
    notes.emplace_back("the first row reads like data (--header if it holds the names)");
  }
  const size_t used = RowFinder(table, notes).find(first_row);
  // A separator at the end of every row starts no column.
  const size_t fewest = std::max({used, table.header ? 0 : options.known.size(), size_t{1}});
  while (table.width() > fewest && table.names.back().empty()) table.names.pop_back();
  check_table_size(table.row_starts.size(), table.width());
  return table;
}

}  // namespace fillnet
