#include "kernels/encode_cells.hpp"

#include "tests/kernels/cases/trial.hpp"

namespace fillnet::testing {
namespace {

struct Columns {
  int numbers, categories;
  bool has_values = true;  // pixels have none
  bool in_order = true;    // whether the ramps follow the cells, as they do in a real layout
};

void encode_cells(Trial& t, Columns columns) {
  constexpr int kLevels = 3;
  constexpr float kUsualFlag = 0.625f;
  const int members = t.shape().members;
  const int rows = t.shape().rows;
  const int cells = columns.numbers + columns.categories;
  const int values = columns.has_values ? columns.numbers : 0;
  const int ramps = 2 * columns.numbers;
  const Shape entries{1, 1, ramps + kLevels * columns.categories};

  const auto value = [&, number = t.uniform(-3, 3), level = t.integers(kLevels)](At at) {
    return at.col < columns.numbers ? number(at) : level(at);
  };
  const Array& shown = t.input({members, rows, cells}, Type::fp32, t.with_holes(value, 0.3));
  const Array& cell_of =
      t.input(entries, Type::int32, [&, any = t.integers(columns.numbers)](At at) {
        return at.col < ramps ? (columns.in_order ? at.col / 2 : static_cast<int>(any(at)))
                              : columns.numbers + (at.col - ramps) / kLevels;
      });
  const Array& starts = t.input(entries, Type::fp32, [&, any = t.uniform(-2, 1)](At at) {
    return at.col < ramps ? any(at) : (at.col - ramps) % kLevels;
  });
  const Array& slopes = t.input({1, 1, std::max(ramps, 1)}, Type::fp32, t.uniform(0.3, 2));
  const Array& features = t.output({members, rows, values + cells + entries.cols}, Type::operand);
  const Values fill = t.uniform(-20, 20);
  Matrix<const float> filled;
  if (values > 0) filled = t.input({members, rows, values}, Type::fp32, fill);

  t.run(EncodeCells{shown, filled, kUsualFlag, cell_of, starts, slopes, ramps, features});

  t.expect("features", features, [&](At at) -> double {
    if (at.col < values) return 4 * std::sin(std::atan(fill(at) / 4));
    const At entry{0, 0, at.col - values - cells};
    const double x = shown(at.member, at.row,
                           entry.col < 0 ? at.col - values : static_cast<int>(cell_of(entry)));
    if (entry.col < 0) return std::isnan(x) ? -kUsualFlag : 1 - kUsualFlag;
    if (std::isnan(x)) return 0;
    if (entry.col >= ramps) return x == starts(entry) ? 1.5 : 0;
    if (x <= starts(entry)) return -0.5;
    return std::min((x - starts(entry)) * slopes(entry) - 0.5, 0.5);
  });
}

// A cell has four features, so the result is about as wide as the size asks.
int quarter_of_cols(const Trial& t) { return divide_up(t.shape().cols, 4); }

const Cases kEncodeCases{
    {"encode_cells/mixed",
     [](Trial& t) {
       encode_cells(t, {quarter_of_cols(t), 3});
     }},
    {"encode_cells/numbers",
     [](Trial& t) { encode_cells(t, {.numbers = quarter_of_cols(t), .in_order = false}); },
     Kind::memory, false},
    {"encode_cells/categories",
     [](Trial& t) {
       encode_cells(t, {0, quarter_of_cols(t)});
     },
     Kind::memory, false},
    {"encode_cells/pixels",
     [](Trial& t) {
       encode_cells(t, {quarter_of_cols(t), 0, false});
     },
     Kind::memory, false},
};

}  // namespace
}  // namespace fillnet::testing
