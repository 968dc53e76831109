// Deciding what each column of a text table is. docs/files.md states these rules for users.
#pragma once

#include <vector>

#include "io/survey.hpp"

namespace fillnet {

// Whether NA is one of a column's categories, and not a hole.
struct NaIsValue {
  bool bare = false;
  bool quoted = false;
};

// Gives each open column the role number, category, identifier, date or text. A column of numbers
// with stray words stays a number, so that reading it stops at the first of them.
std::vector<NaIsValue> decide_roles(const Table&, const std::vector<Survey>&,
                                    const std::vector<Origin>&, std::vector<Column>&);

}  // namespace fillnet
