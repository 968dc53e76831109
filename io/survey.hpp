// A tally of each column's cells, from which its role and its look are decided.
#pragma once

#include <list>
#include <optional>
#include <string_view>
#include <vector>

#include "io/table.hpp"

namespace fillnet {

struct Spelling {
  std::string_view text;
  bool quoted = false;
  int count = 0;
  int first_row = 0;
  std::optional<Number> number;  // set by find_looks
};

struct Survey {
  std::vector<Spelling> values;   // in the order in which they first appear
  std::vector<Spelling> markers;  // the usual hole markers; the user's are in neither list
  std::list<std::string> texts;   // which the spellings may point into

  // The number of cells whose spelling passes the test.
  template <class Test>
  int count_if(Test test) const {
    int total = 0;
    for (const Spelling& value : values) total += test(value) ? value.count : 0;
    return total;
  }
  int observed() const {
    return count_if([](const Spelling&) { return true; });
  }
  int numbers() const {
    return count_if([](const Spelling& value) { return value.number.has_value(); });
  }
};

// Looks at every row of a small table, and at rows spread evenly over a large one.
std::vector<Survey> survey_columns(const Table&, const std::vector<Column>&);

}  // namespace fillnet
