#include "io/row_finder.hpp"

#include "io/cell_kinds.hpp"
#include "io/text.hpp"

namespace fillnet {
namespace {

constexpr int kRowsCompared = 50;

bool is_empty(std::string_view cell) { return content_of(cell).text.empty(); }

class RowFinder {
 public:
  RowFinder(Table& table, Notes& notes) : table_(table), notes_(notes) {}

  size_t find(size_t start, size_t piece_bytes) {
    for (table_.cuts = {{}}; left() > 0; start = 0) {
      // The last piece is a long one, and not a scrap.
      take_piece(start, left() < start + 2 * piece_bytes ? left() : start + piece_bytes);
    }
    drop_footer();
    check_short_rows();
    if (empty_rows_ > 0) notes_.push_back(counted(empty_rows_, "empty row") + " left empty");
    return used_;
  }

 private:
  struct ShortRow {
    size_t line;
    size_t cells;
  };

  size_t left() const { return table_.text.size() - table_.cuts.back().byte; }
  size_t line(size_t at) const { return piece_.line_at(at); }
  size_t split(size_t at) {
    return split_row(piece_.text, at, table_.dialect, cells_, piece_.first_line);
  }

  // Takes the rows that start before `end`.
  void take_piece(size_t at, size_t end) {
    const Table::Cut cut = table_.cuts.back();
    piece_ = {.text = table_.text.read(cut.byte, end + end / 16),
              .first_byte = cut.byte,
              .first_row = cut.row,
              .first_line = cut.line};
    while (at < end) {
      const size_t next = split_whole(at);
      take_row(at);
      at = next;
    }

    const std::vector<uint32_t>& starts = piece_.row_starts;
    if (cut.row + starts.size() > kMaxRows) {
      fail("it is past the limit of {} rows", with_commas(kMaxRows));
    }
    table_.row_starts.append(
        {reinterpret_cast<const char*>(starts.data()), starts.size() * sizeof(uint32_t)});
    table_.cuts.push_back({cut.byte + at, cut.row + piece_.rows(), line(at)});
  }

  // Reads on while the row, or a quote in it, runs to the end of what has been read.
  size_t split_whole(size_t at) {
    for (std::string& text = piece_.text; text.size() < left();) {
      const bool is_too_long = text.size() - at > kMaxRowBytes;
      try {
        if (const size_t next = split(at); next < text.size()) return next;
      } catch (const std::runtime_error&) {
        if (is_too_long) throw;
      }
      if (is_too_long) fail("line {} is past the limit of {} MiB", line(at), kMaxRowBytes / kMiB);
      text += table_.text.read(table_.cuts.back().byte + text.size(),
                               std::min(text.size(), at + kMaxRowBytes + 1 - text.size()));
    }
    return split(at);
  }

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
    if (cells_.size() < width && short_rows_++ == 0) first_short_ = {line(at), cells_.size()};
    if (cells_.size() == width && is_empty(cells_.back())) ++rows_ending_empty_;
    piece_.row_starts.push_back(static_cast<uint32_t>(at));
  }

  // Leaves a row that has been taken in cells_, and returns its place in the file.
  Bytes::Range split_again(int row) {
    if (row < piece_.first_row || row >= piece_.first_row + piece_.rows()) {
      piece_ = table_.piece_with(row);
    }
    const size_t at = piece_.row_starts[row - piece_.first_row];
    return {piece_.first_byte + at, piece_.first_byte + split(at)};
  }

  std::string first_text(int row) {
    split_again(row);
    return fold(content_of(*std::ranges::find_if_not(cells_, is_empty)).text);
  }

  bool is_footer(int row) {
    const std::string text = first_text(row);
    const bool is_total = is_one_of(text, {"total", "total:", "totals", "grand total", "sum"});
    const bool is_remark = used_width(cells_) == 1 && !parse_number(text) && !is_usual_marker(text);
    const bool stands_apart =
        cells_.size() == 1 || split_again(row - 1).last < split_again(row).first;
    if (!is_total && !(is_remark && stands_apart)) return false;
    // A label that the rows above have too is a category.
    for (int above = std::max(row - kRowsCompared, 0); above < row; ++above) {
      if (first_text(above) == text) return false;
    }
    return true;
  }

  // A row of totals, a source, or the end of a code fence. It need not be in the last piece, since
  // a spreadsheet may save a million empty rows below it.
  void drop_footer() {
    int rows = table_.rows();
    while (table_.width() > 1 && rows > 1 && is_footer(rows - 1)) {
      split_again(--rows);
      if (cells_.size() < table_.width()) --short_rows_;
    }
    if (rows == table_.rows()) return;
    notes_.push_back(
        fmt::format("from line {} on is a footer, left as it is", table_.line_of(rows)));
    for (Table::Cut& cut : table_.cuts) cut.row = std::min(cut.row, rows);
  }

  // Some programs leave out the empty cells at the end of a row (Excel in blocks of sixteen rows).
  // Where that is not the file's habit, nobody can tell which cell is the missing one.
  void check_short_rows() {
    if (short_rows_ == 0) return;
    const bool is_habit = short_rows_ >= (rows_ending_empty_ == 0 ? 2 : 16) ||
                          short_rows_ == static_cast<size_t>(table_.rows());
    if (is_habit && !table_.dialect.aligned) {
      notes_.push_back(fmt::format("the cells left off the end of {} (first on line {}) are holes",
                                   counted(short_rows_, "row"), first_short_.line));
      return;
    }
    fail("line {} has {}, and the table has {} columns. Write NA for each missing cell",
         first_short_.line, counted(first_short_.cells, "cell"), table_.width());
  }

  Table& table_;
  Notes& notes_;
  TablePiece piece_;  // whose text runs on into the next
  Cells cells_;
  size_t short_rows_ = 0;
  ShortRow first_short_{};
  size_t used_ = 0;
  size_t empty_rows_ = 0;
  size_t rows_ending_empty_ = 0;
};

}  // namespace

size_t used_width(const Cells& cells) {
  return cells.rend() - std::find_if_not(cells.rbegin(), cells.rend(), is_empty);
}

size_t find_rows(Table& table, size_t start, size_t piece_bytes, Notes& notes) {
  return RowFinder(table, notes).find(start, piece_bytes);
}

}  // namespace fillnet
