// From the cells of one column of a table to their values.
#pragma once

#include <unordered_map>

#include "io/cell_kinds.hpp"
#include "io/roles.hpp"

namespace fillnet {

struct Reading {
  enum class Kind { value, kept, stray, too_many } kind = Kind::value;
  double value = kHole;

  bool is_fault() const { return kind == Kind::stray || kind == Kind::too_many; }
};

class ColumnReader {
 public:
  // The column must outlive the reader, which may find that it holds text and no categories.
  ColumnReader(Column&, NaIsValue, const Origin&);

  // A category's cell must have been met.
  Reading read(std::string_view cell) const;

  // Collects the categories, in the order in which they are met.
  Reading meet(std::string_view cell, int times);

  // Names each category by its commonest spelling. Returns an example of two that were merged.
  std::optional<std::pair<std::string, std::string>> name_levels();

 private:
  struct Seen {
    Reading reading;
    int count = 0;
  };

  std::optional<Reading> read_marker(Content) const;
  Reading read_number(std::string_view cell) const;
  Reading read_new_spelling(std::string_view cell);

  Column& column_;
  Markers markers_;
  NaIsValue na_;
  bool may_become_text_;
  bool is_plain_;  // most cells can go straight to parse_plain
  Reading empty_;  // of an empty cell among numbers
  std::unordered_map<std::string, size_t> indices_;
  std::unordered_map<std::string, Seen> seen_;
};

}  // namespace fillnet
