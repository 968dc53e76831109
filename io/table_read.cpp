#include "io/table_read.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "io/column_reader.hpp"
#include "io/looks.hpp"
#include "io/text.hpp"

namespace fillnet {
namespace {

[[noreturn]] void refuse_cell(const TablePiece& piece, const std::vector<Column>& columns, size_t j,
                              std::string_view cell, Reading::Kind kind) {
  const std::string text = cell_text(cell);
  const std::string name = flag_name(columns, j);
  const std::string place =
      fmt::format("line {}: {} in column {}", piece.line_at(cell.data() - piece.text.data()),
                  in_quotes(text), columns[j].name.empty() ? name : in_quotes(columns[j].name));
  if (kind == Reading::Kind::too_many) {
    fail("{} is past the limit of {} categories. Leave the column out with --ignore {}", place,
         with_commas(kMaxCategories), shell_word(name));
  }
  if (columns[j].role == Role::ordered) fail("{} is not in the list given to --ordered", place);
  const bool is_too_large = std::abs(parse_number(text).value_or(Number{}).value) > kMaxMagnitude;
  const std::string fault = is_too_large ? fmt::format("is past the limit of ±{}", kMaxMagnitude)
                                         : "is not a finite number like the others";
  fail(
      "{0} {1}. Correct it, or use --na {2} (a hole), --keep {2} (not applicable), --category {3} "
      "or --ignore {3}",
      place, fault, shell_word(name + "=" + text), shell_word(name));
}

void name_categories(std::vector<ColumnReader>& readers, const std::vector<Column>& columns,
                     const std::vector<Origin>& origins, Notes& notes) {
  std::vector<std::string> with_na;
  for (size_t j = 0; j < columns.size(); ++j) {
    if (!has_levels(columns[j].role)) continue;
    if (const auto merged = readers[j].name_levels()) {
      notes.push_back(fmt::format("{}: spellings such as {} and {} are one category",
                                  label(columns, j), in_quotes(merged->first),
                                  in_quotes(merged->second)));
    }
    if (origins[j].is_open && std::ranges::any_of(columns[j].levels, is_na)) {
      with_na.push_back(label(columns, j));
    }
  }
  if (with_na.empty()) return;
  notes.push_back(fmt::format(
      "NA is a category in {}, as this file marks its holes another way (--na NA makes it a hole)",
      fmt::join(with_na, ", ")));
}

// As much of a piece as can be read without the pieces before it, which number the categories.
struct Parsed {
  struct Cell {
    size_t j;
    std::string_view text;
    int count = 0;
  };

  std::unique_ptr<TablePiece> piece;  // whose text must not move, as the cells point into it
  Block block;                        // in which a category is an index into `spellings`
  std::vector<size_t> categories;     // the columns that hold them
  std::vector<Cell> spellings;        // in the order in which they first appear
  std::optional<Cell> stray;          // at which the reading stopped
};

class TableReader {
 public:
  TableReader(const Table& table, const ReadOptions& options) : table_(table) {
    for (const std::string& name : table.names) columns_.push_back({name});
    origins_ = apply_options(options, columns_);
    std::vector<Survey> surveys = survey_columns(table, columns_);
    find_looks(table, options, origins_, columns_, surveys);
    const std::vector<NaIsValue> na = decide_roles(table, surveys, origins_, columns_);
    for (size_t j = 0; j < na.size(); ++j) readers_.emplace_back(columns_[j], na[j], origins_[j]);
  }
  TableReader(const TableReader&) = delete;  // the readers refer to the columns

  // The first reading, which checks every cell.
  Contents read_all(const ReadOptions& options, Notes& notes) {
    std::vector<int> starts;
    for (const Table::Cut& cut : table_.cuts) starts.push_back(cut.row);
    Census census(starts, table_.width(), std::nullopt, options);
    for_each_piece(
        table_.pieces(), options.threads, [&](int k) { return parse(table_.piece(k)); },
        [&](Parsed parsed) {
          meet_categories(parsed);
          census.add(settle(std::move(parsed)));
        });
    name_categories(readers_, columns_, origins_, notes);
    return census.finish(columns_, origins_);
  }

  Block reread(int piece, const RowTest& is_wanted) const {
    return settle(parse(table_.some_rows(piece, is_wanted)));
  }

 private:
  Parsed parse(TablePiece rows) const {
    Parsed parsed{std::make_unique<TablePiece>(std::move(rows))};
    const TablePiece& piece = *parsed.piece;
    for (size_t j = 0; j < piece.width; ++j) {
      if (has_levels(columns_[j].role)) parsed.categories.push_back(j);
    }

    std::vector<double>& values = parsed.block.values;
    const size_t size = piece.rows() * piece.width;
    values.reserve(size);
    std::vector<std::unordered_map<std::string_view, size_t>> places(piece.width);
    Cells cells;
    for (int i = 0; i < piece.rows(); ++i) {
      piece.split(i, cells);
      for (size_t j = 0; j < cells.size(); ++j) {
        if (has_levels(columns_[j].role)) {
          const auto [place, is_new] = places[j].try_emplace(cells[j], parsed.spellings.size());
          if (is_new) parsed.spellings.push_back({j, cells[j]});
          ++parsed.spellings[place->second].count;
          values.push_back(static_cast<double>(place->second));
          continue;
        }
        const Reading reading = readers_[j].read(cells[j]);
        if (reading.is_fault()) {
          parsed.stray = {j, cells[j]};
          return parsed;
        }
        if (reading.kind == Reading::Kind::kept) parsed.block.keep(values.size(), size);
        values.push_back(reading.value);
      }
    }
    return parsed;
  }

  void meet_categories(const Parsed& parsed) {
    for (const auto& [j, text, count] : parsed.spellings) {
      const Reading reading = readers_[j].meet(text, count);
      if (reading.is_fault()) refuse_cell(*parsed.piece, columns_, j, text, reading.kind);
    }
  }

  Block settle(Parsed parsed) const {
    if (const auto& stray = parsed.stray) {
      refuse_cell(*parsed.piece, columns_, stray->j, stray->text, Reading::Kind::stray);
    }
    std::vector<Reading> readings;
    readings.reserve(parsed.spellings.size());
    for (const auto& cell : parsed.spellings) readings.push_back(readers_[cell.j].read(cell.text));

    std::vector<double>& values = parsed.block.values;
    for (size_t first = 0; first < values.size(); first += table_.width()) {
      for (const size_t j : parsed.categories) {
        const Reading& reading = readings[static_cast<size_t>(values[first + j])];
        if (reading.kind == Reading::Kind::kept) parsed.block.keep(first + j, values.size());
        values[first + j] = reading.value;
      }
    }
    return std::move(parsed.block);
  }

  Table table_;
  std::vector<Column> columns_;
  std::vector<Origin> origins_;
  std::vector<ColumnReader> readers_;
};

}  // namespace

Contents read_contents(const Table& table, const ReadOptions& options, Notes& notes) {
  const auto reader = std::make_shared<TableReader>(table, options);
  Contents contents = reader->read_all(options, notes);
  contents.reread = std::bind_front(&TableReader::reread, reader);
  return contents;
}

}  // namespace fillnet
