// fillnet pool: Rubin's rules on a table of estimates, one row for each draw and term.
#include <unistd.h>

#include <map>
#include <set>

#include "apps/fillnet/commands.hpp"
#include "io/table_read.hpp"
#include "io/text.hpp"
#include "missingness/rubin.hpp"

namespace fillnet {
namespace {

struct Term {
  std::string name;
  std::set<std::string> draws;
  std::vector<Estimate> estimates;
  double df = std::numeric_limits<double>::infinity();
};

size_t column_of(const Table& table, const std::string& name) {
  const auto found = std::ranges::find(table.names, name_key(name), name_key);
  if (found != table.names.end()) return found - table.names.begin();
  fail(
      "it has no column '{}'. It needs .imp, term, estimate, std.error and, without --df, "
      "df.residual",
      name);
}

// Reads these columns as numbers. Infinite degrees of freedom are read as a hole.
Frame read_numbers(const Table& table, const std::set<size_t>& columns) {
  ReadOptions options{.na{"Inf"}};
  for (size_t j = 0; j < table.width(); ++j) {
    (columns.contains(j) ? options.number : options.ignore).push_back(std::to_string(j + 1));
  }
  Notes unused;
  return read_contents(table, options, unused).frame;
}

std::vector<Term> read_terms(const PoolArguments& arguments) {
  Notes unused;
  const Table table = open_table(Bytes::open(arguments.estimates), {.header = true}, unused);
  const size_t draw = column_of(table, ".imp");
  const size_t name = column_of(table, "term");
  const size_t value = column_of(table, "estimate");
  const size_t error = column_of(table, "std.error");
  const size_t df = arguments.df ? error : column_of(table, "df.residual");
  const Frame frame = read_numbers(table, {value, error, df});

  std::vector<Term> terms;
  std::map<std::string, size_t> places;
  TablePiece piece;
  Cells cells;
  for (int i = 0, next = 0; i < table.rows(); ++i) {
    while (i == piece.first_row + piece.rows()) piece = table.piece(next++);
    piece.split(i - piece.first_row, cells);
    if (cell_text(cells[draw]) == "0") continue;  // the incomplete data, in the long layout
    const auto [place, is_new] = places.emplace(cell_text(cells[name]), terms.size());
    Term& term = is_new ? terms.emplace_back(Term{place->first}) : terms[place->second];
    const auto row = frame.data[i];
    if (!term.draws.insert(cell_text(cells[draw])).second) {
      fail("line {}: {} appears twice in one draw", table.line_of(i), in_quotes(term.name));
    }
    if (is_hole(row[value]) || !(row[error] > 0) || row[df] <= 0) {
      fail("line {}: the estimate is missing, or std.error or df.residual is not positive",
           table.line_of(i));
    }
    term.estimates.push_back({row[value], row[error]});
    term.df = arguments.df ? *arguments.df : std::fmin(term.df, row[df]);
  }
  for (const Term& term : terms) {
    if (term.draws.size() < 2) fail("{} has one draw, and pooling needs two", in_quotes(term.name));
  }
  if (terms.empty()) fail("it holds no draws");
  return terms;
}

}  // namespace

void run_pool(const PoolArguments& arguments) {
  const auto terms = naming_file(arguments.estimates, [&] { return read_terms(arguments); });
  fmt::print("term,m,estimate,std.error,statistic,df,p.value,conf.low,conf.high,riv,lambda,fmi\n");
  for (const Term& term : terms) {
    const Pooled p = pool(term.estimates, term.df);
    const std::string name = isatty(STDOUT_FILENO) != 0 ? printable(term.name) : term.name;
    fmt::print("{},{}", make_cell(name, {}, false), term.estimates.size());
    for (const double figure : {p.estimate, p.std_error, p.statistic, p.df, p.p_value, p.low,
                                p.high, p.riv, p.lambda, p.fmi}) {
      fmt::print(",{:.10g}", figure);
    }
    fmt::print("\n");
  }
}

}  // namespace fillnet
