// What happened to each column, in the words that the terminal and the report share.
#pragma once

#include <string>
#include <vector>

#include "io/contents.hpp"
#include "io/model_file.hpp"

namespace fillnet {

// Its strings are safe to print.
struct ColumnOutcome {
  std::string label;
  Role role;
  size_t holes = 0;         // all filled, if the role is one that is filled
  size_t extrapolated = 0;  // of them
  ColumnError error;
  std::string remark;  // why holes are left, or why fills deserve doubt
};

// Whether enough cells were held out. One or two lucky guesses would promise an error of 0.
inline bool is_measured(const ColumnError& error) { return error.cells >= 5; }

// Rows of cells, the first of which holds the headings.
using TextTable = std::vector<std::vector<std::string>>;

// column, type, filled, expected error, with mean/mode
TextTable outcome_table(const std::vector<ColumnOutcome>&, const std::string& count_heading);

// "344 rows, 8 columns, 19 holes (0.7%)"
std::string describe_size(const Contents&);

std::string describe_images(size_t count, const ImageShape&);  // "3 images of 28 x 28"
std::string percent(double share);                             // "0.7%", "12%"
std::string brief(double value);  // two significant digits, or all of a large number's

// The commonest sets of columns that have holes together.
struct HolePattern {
  std::vector<bool> holes;  // one for each cell of a row
  size_t rows;
};
std::vector<HolePattern> commonest_patterns(const Frame&, size_t most);

}  // namespace fillnet
