// Seeded random tables: what is written is read back the same, and only holes change.
#include <array>

#include "tests/io/helpers.hpp"

namespace fillnet::test {
namespace {

class RandomTable {
 public:
  explicit RandomTable(unsigned seed)
      : random_(seed),
        dialect_{pick(std::array{',', ';', '\t', '|'})},
        line_end_(pick(std::array{"\n", "\r\n", "\r"})),
        marker_(pick(std::array{"", "NA", "?", "null"})),
        point_(pick(std::array{'.', ','})),
        rows_(20 + below(40)) {
    for (int j = 2 + below(6); j > 0; --j) columns_.push_back(below(2) == 0 ? numbers() : words());
  }

  // With `fill`, each hole holds what filled_with_highest puts there.
  std::string text(bool fill) const {
    std::string text;
    for (int i = -1; i < rows_; ++i) {
      for (size_t j = 0; j < columns_.size(); ++j) {
        const RandomColumn& column = columns_[j];
        if (j > 0) text += dialect_.separator;
        if (i < 0) {
          text += fmt::format("c{}", j);
        } else {
          text += !hidden(i, j) ? column.cells[i] : fill ? column.cells[1] : marker_;
        }
      }
      text += line_end_;
    }
    return text;
  }

  Data data() const {
    Data data;
    for (const RandomColumn& column : columns_) data.schema.levels.push_back(column.levels);
    for (int i = 0; i < rows_; ++i) {
      for (size_t j = 0; j < columns_.size(); ++j) {
        data.values.push_back(hidden(i, j) ? kHole : columns_[j].values[i]);
      }
    }
    return data;
  }

 private:
  // The second row holds the highest value.
  struct RandomColumn {
    int levels = 0;
    std::vector<double> values;
    std::vector<std::string> cells;
  };

  int below(int count) { return static_cast<int>(random_() % count); }
  template <class T, size_t N>
  T pick(const std::array<T, N>& choices) {
    return choices[below(N)];
  }
  static bool hidden(int i, size_t j) { return i > 1 && (i + j) % 4 == 0; }

  RandomColumn numbers() {
    const Look look{.padding = below(3), .point = point_, .prefix = pick(std::array{"", "", "$"})};
    RandomColumn column;
    for (int i = 0; i < rows_; ++i) {
      column.values.push_back((i == 1 ? 900 : below(1800) - 900) / std::pow(10.0, look.padding));

      column.cells.push_back(make_cell(format_number(column.values[i], look), dialect_, false));
    }
    return column;
  }

  RandomColumn words() {
    const std::array levels{
        pick(std::array{"red", "a,b", "two words", "größe", "caf\xE9", "x;y|z"}),
        pick(std::array{"blue", "say \"hi\"", "line\nbreak", "tab\there", "<b>", "=SUM(A)"})};
    RandomColumn column{2};
    for (int i = 0; i < rows_; ++i) {
      const int level = i < 2 ? i : below(2);
      column.values.push_back(level);
      column.cells.push_back(make_cell(levels[level], dialect_, false));
    }
    return column;
  }

  std::mt19937 random_;
  Dialect dialect_;
  std::string line_end_;
  std::string marker_;
  char point_;
  int rows_;
  std::vector<RandomColumn> columns_;
};

TEST_CASE("random tables are read as they were written, and only their holes change") {
  for (unsigned seed = 0; seed < 300; ++seed) {
    CAPTURE(seed);
    const RandomTable table(seed);
    const Dataset dataset = parse_dataset(table.text(false), {});
    CHECK(same_cells(dataset.frame.data, table.data()));

    // A fill may be quoted where the original did not have to be.
    const std::string output = written(dataset);
    CHECK(replace_all(output, "\"", "") == replace_all(table.text(true), "\"", ""));
    CHECK(
        same_cells(parse_dataset(output, {}).frame.data, filled_with_highest(dataset.frame).data));

    const Dataset cut = parse_dataset(table.text(false), {.most_rows = 7, .piece_size = 100});
    CHECK(written(cut) == output);
  }
}

TEST_CASE("a plain number is read to the nearest double") {
  std::mt19937_64 random(1);
  std::vector<std::string> cells{"-0", ".5", "-.5", "5.", "999999999999999", "0.0000000000001"};
  while (cells.size() < 5000) {
    std::string cell = std::to_string(random() >> (random() % 64));
    cell.insert(random() % (cell.size() + 1), random() % 4 == 0 ? 0 : 1, '.');
    cells.push_back(cell.insert(0, random() % 2, '-'));
  }
  const std::string text = "x,y\n" + lines(5000, [&](int i) { return cells[i] + ",1"; });
  const Data data = parse_dataset(text, {.number{"x"}, .point = '.'}).frame.data;
  for (int i = 0; i < 5000; ++i) CHECK(data[i][0] == std::stod(cells[i]));
  for (const char* stray : {"1.2.3", "--1", "1-1", "1..2"}) {
    check_refused(text + stray + ",1\n", {"line 5002"}, {.number{"x"}, .point = '.'});
  }
}

TEST_CASE("a number survives being written in any look") {
  std::mt19937 random(1);
  for (int trial = 0; trial < 5000; ++trial) {
    const char point = random() % 2 == 0 ? '.' : ',';
    const Look look{static_cast<int>(random() % 6),
                    static_cast<int>(random() % 4),
                    random() % 4 == 0,
                    point,
                    std::array{"", " ", point == '.' ? "," : "."}[random() % 3],
                    std::array{"", "$", "€ "}[random() % 3],
                    std::array{"", "%", " kg"}[random() % 3]};
    const double raw =
        std::ldexp(static_cast<double>(random()) - 2e9, static_cast<int>(random() % 50) - 40);
    const double value = round_like(raw, look);
    const std::string text = format_number(value, look);
    CAPTURE(text);
    const std::optional<Number> number = parse_number(text, point);
    REQUIRE(number);
    CHECK(number->value == value);
  }
}

}  // namespace
}  // namespace fillnet::test
