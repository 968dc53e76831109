#include "io/table.hpp"

#include "io/header.hpp"
#include "io/input.hpp"
#include "io/limits.hpp"
#include "io/row_finder.hpp"
#include "io/text.hpp"

namespace fillnet {
namespace {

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
size_t find_dialect(Table& table, std::string_view text) {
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

// Finds the dialect and the header. Returns where the first row of data starts.
size_t read_top(Table& table, const ReadOptions& options, Notes& notes) {
  const std::string text = table.text.read(0, kMaxRowBytes);
  refuse_other_formats(text);
  const size_t start = find_dialect(table, text);
  const std::vector<SampleRow> sample = sample_rows(text, start, table.dialect);
  if (sample.empty()) fail("it is empty");
  const TableTop top = find_top(sample, options);
  if (top.first_data == sample.size()) fail("it has a header and no data rows");
  name_columns(table, sample, top);

  const size_t first_row = sample[top.first_data].start;
  if (top.first_data > (top.header ? 1 : 0)) {
    notes.push_back(fmt::format("the data starts on line {}; what is above is left as it is",
                                line_at(text, first_row)));
  }
  if (!top.header && !options.header) {
    notes.emplace_back("the first row reads like data (--header if it holds the names)");
  }
  Cells cells;
  table.top.assign(text, 0,
                   split_row(text, table.header.value_or(first_row), table.dialect, cells));
  return first_row;
}

std::vector<uint32_t> row_starts_of(const Table& table, int piece) {
  const int first = table.cuts[piece].row;
  std::vector<uint32_t> starts(table.cuts[piece + 1].row - first);
  const size_t size = starts.size() * sizeof(uint32_t);
  table.row_starts.read(first * sizeof(uint32_t), size)
      .copy(reinterpret_cast<char*>(starts.data()), size);
  return starts;
}

}  // namespace

void TablePiece::split(int row, Cells& cells) const {
  split_row(text, row_starts[row], dialect, cells);
  cells.resize(width, cells.back().substr(cells.back().size()));
}

TablePiece Table::piece(int index) const {
  const Cut start = cuts[index];
  return {text.read(start.byte, cuts[index + 1].byte - start.byte),
          dialect,
          width(),
          start.byte,
          start.row,
          start.line,
          row_starts_of(*this, index)};
}

TablePiece Table::some_rows(int piece, const RowTest& is_wanted) const {
  const Cut start = cuts[piece];
  std::vector<uint32_t> starts = row_starts_of(*this, piece);
  starts.push_back(static_cast<uint32_t>(cuts[piece + 1].byte - start.byte));
  TablePiece some{.dialect = dialect, .width = width()};
  std::vector<Bytes::Range> ranges;
  uint32_t size = 0;
  for (int i = 0; i + 1 < std::ssize(starts); ++i) {
    if (!is_wanted(start.row + i)) continue;
    ranges.push_back({start.byte + starts[i], start.byte + starts[i + 1]});
    some.row_starts.push_back(size);
    size += starts[i + 1] - starts[i];
  }
  some.text = text.gather(ranges);
  return some;
}

TablePiece Table::piece_with(int row) const {
  const auto next = std::ranges::upper_bound(cuts, row, {}, &Cut::row);
  return piece(static_cast<int>(next - cuts.begin()) - 1);
}

size_t Table::line_of(int row) const {
  const TablePiece holder = piece_with(row);
  return holder.line_of(row - holder.first_row);
}

Table open_table(const Bytes& bytes, const ReadOptions& options, Notes& notes) {
  Table table;
  table.wide_encoding = wide_encoding(bytes.read(0, 4));
  table.text = table.wide_encoding.empty() ? bytes : to_utf8(bytes, table.wide_encoding);
  const size_t first_row = read_top(table, options, notes);

  // Each piece costs some work for each column, so those of a wide table are longer.
  const size_t piece_bytes = options.piece_size * std::clamp<size_t>(table.width() / 512, 1, 8);
  const size_t used = find_rows(table, first_row, piece_bytes, notes);
  // A separator at the end of every row starts no column.
  const size_t fewest = std::max({used, table.header ? 0 : options.known.size(), size_t{1}});
  while (table.width() > fewest && table.names.back().empty()) table.names.pop_back();
  check_table_size(table.rows(), table.width());
  return table;
}

}  // namespace fillnet
