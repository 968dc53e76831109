// What the subcommands print.
#pragma once

#include <string>
#include <vector>

#include "io/dataset.hpp"
#include "io/outcome.hpp"

namespace fillnet {

// In columns, with counts aligned on the right.
std::string lay_out(const TextTable&);

// Its name and size, and what was decided while reading it.
std::string introduce(const Dataset&);

// One line for each column that has a remark.
std::string list_remarks(const std::vector<ColumnOutcome>&);

// Writes to standard error.
class Console {
 public:
  explicit Console(bool quiet) : quiet_(quiet) {}

  void say(const std::string& lines) const;
  void summarise(const std::vector<ColumnOutcome>&, const std::string& count_heading) const;
  void wrote(const std::string& path) const;

 private:
  bool quiet_;
};

// Throws if writing an output would change an input. Empty paths are skipped.
void keep_apart(const std::vector<std::string>& outputs, const std::vector<std::string>& inputs);

}  // namespace fillnet
