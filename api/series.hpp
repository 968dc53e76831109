// Data that a program holds, such as a matrix or a data frame: into a Frame, and its fills back
// out.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "io/frame.hpp"

namespace fillnet {

// One column, as the program knows it.
struct Series {
  std::string name;  // empty in a matrix

  // With none, a named column's type follows from its cells, by the rules for a text table.
  std::optional<Role> role;

  std::vector<std::string> levels;  // if there are any, a cell is an index into them

  // The levels are whole numbers that a double would round. They stay exact if they are categories.
  bool levels_are_numbers = false;
  size_t float_size = sizeof(double);  // in which the program holds its numbers

  Bounds bounds;
  std::vector<std::string> hole_markers;
  std::vector<std::string> kept_markers;
};

struct SeriesTable {
  std::vector<Series> series;      // in images, a single entry describes every pixel
  std::span<const double> values;  // row-major
  std::optional<ImageShape> image;
};

// `known` are a model's columns. They are read as they were in training, and others are ignored. A
// series may add markers or bounds, or be ignored too.
Frame read_frame(const SeriesTable&, const std::vector<Column>& known = {});

struct Fills {
  std::vector<double> values;  // NaN in every cell that does not change

  // For each series, what its fills are indices into; empty if they are numbers. A series' own
  // levels come first. One of numbers has levels here only if the model filled it with words.
  std::vector<std::vector<std::string>> levels;
};

// `given` was read from the table, and `filled` is what an Imputer made of it.
Fills find_fills(const SeriesTable&, const Frame& given, Frame filled);

}  // namespace fillnet
