// What a user can say about a file's columns, where the file itself does not settle the matter.
#pragma once

#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "io/frame.hpp"

namespace fillnet {

// Each string is as on the command line. COL is a name, or a position from 1.
struct ReadOptions {
  std::vector<std::string> na;        // [COL=]TEXT
  std::vector<std::string> keep;      // [COL=]TEXT
  std::vector<std::string> ignore;    // COL
  std::vector<std::string> category;  // COL
  std::vector<std::string> number;    // COL
  std::vector<std::string> ordered;   // COL=A,B,C
  std::vector<std::string> bounds;    // COL=LO:HI, where either may be left out
  std::optional<bool> header;
  std::optional<char> point;

  // A saved model's columns. They are read as they were in training, and any others are ignored.
  std::vector<Column> known;

  // Of a file with more rows, memory holds a share: see contents.hpp. With 0, the width decides.
  int most_rows = std::numeric_limits<int>::max();
  int threads = 1;
  size_t piece_size = size_t{1} << 21;  // in bytes of a table, or cells of an array
};

// What was decided about a file that its user should know, in sentences that are safe to print.
using Notes = std::vector<std::string>;

// Who decided a column's role.
struct Origin {
  bool by_user = false;
  const Column* known = nullptr;  // its twin in ReadOptions::known
  bool is_open = true;            // nobody has yet: it follows from the cells
};

// Gives the named columns the roles, markers and bounds that the options ask for.
std::vector<Origin> apply_options(const ReadOptions&, std::vector<Column>&);

// How to name the j-th column in a flag.
std::string flag_name(const std::vector<Column>&, size_t j);

}  // namespace fillnet
