// What the tests of files, the Imputer and the command line share.
#pragma once

#include <doctest/doctest.h>
#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <random>
#include <string>

#include "io/dataset.hpp"
#include "io/input.hpp"

namespace fillnet::test {

// A folder that is removed with all that is in it.
class Scratch {
 public:
  Scratch() : path_(std::filesystem::temp_directory_path() / "fillnet-test-XXXXXX") {
    REQUIRE(mkdtemp(path_.data()) != nullptr);
  }
  ~Scratch() { std::filesystem::remove_all(path_); }
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;

  std::string operator/(const std::string& name) const { return path_ + "/" + name; }
  auto entries() const { return std::distance(std::filesystem::directory_iterator(path_), {}); }

 private:
  std::string path_;
};

inline bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

inline std::string replace_all(std::string text, std::string_view old, std::string_view with) {
  for (size_t at = 0; (at = text.find(old, at)) != std::string::npos; at += with.size()) {
    text.replace(at, old.size(), with);
  }
  return text;
}

template <class Work>
void check_refusal(Work work, std::initializer_list<std::string_view> mentions) {
  std::string message = "(nothing was thrown)";
  try {
    work();
  } catch (const std::runtime_error& error) {
    message = error.what();
  }
  for (const std::string_view part : mentions) CHECK_MESSAGE(contains(message, part), message);
}

inline void check_refused(const std::string& bytes,
                          std::initializer_list<std::string_view> mentions,
                          const ReadOptions& options = {}) {
  check_refusal([&] { parse_dataset(bytes, options); }, mentions);
}

// row(0), row(1), ..., each on a line of its own.
template <class Row>
std::string lines(int count, Row row) {
  std::string text;
  for (int i = 0; i < count; ++i) text.append(row(i)).append("\n");
  return text;
}

// y is twice x, and `side` is x's sign. A seventh of y and of `side` are holes.
inline std::string sample_table(int rows = 60, unsigned seed = 1) {
  std::mt19937 random(seed);
  return "x,y,side,visits\n" + lines(rows, [&](int i) {
           const double x = static_cast<double>(random() % 4000) / 1000 - 2;
           return fmt::format("{:.3f},{},{},{}", x, i % 7 == 3 ? "" : fmt::format("{:.2f}", 2 * x),
                              i % 7 == 5 ? ""
                              : x > 0    ? "high"
                                         : "low",
                              random() % 30);
         });
}

inline bool same_cells(const Data& a, const Data& b) {
  return a.schema == b.schema && std::ranges::equal(a.values, b.values, [](double x, double y) {
           return x == y || (is_hole(x) && is_hole(y));
         });
}

// A stand-in for a model: each hole gets its column's highest value.
inline Frame filled_with_highest(Frame frame) {
  for (int i = 0; i < frame.rows(); ++i) {
    for (int j = 0; j < frame.width(); ++j) {
      const Column& column = frame.columns[frame.column_of(j)];
      if (is_filled(column.role) && frame.has_hole(i, j)) frame.data[i][j] = column.high;
    }
  }
  return frame;
}

inline std::string written(const Dataset& dataset, const Frame& filled) {
  const Scratch scratch;
  write_filled(dataset, filled, scratch / "out");
  return read_file(scratch / "out");
}

inline std::string written(const Dataset& dataset) {
  const Scratch scratch;
  const Filler fill = [](Frame piece, int) { return filled_with_highest(std::move(piece)); };
  write_filled(dataset, fill, scratch / "out");
  return read_file(scratch / "out");
}

inline std::string written_draws(const Dataset& dataset, int draws) {
  const Scratch scratch;
  write_draws(
      dataset, draws, [](Frame piece, int, int) { return filled_with_highest(std::move(piece)); },
      scratch / "out");
  return read_file(scratch / "out");
}

}  // namespace fillnet::test
