#include "apps/fillnet/console.hpp"

#include <cstdio>

#include "io/text.hpp"

namespace fillnet {

std::string lay_out(const TextTable& table) {
  const size_t columns = table[0].size();
  std::vector<size_t> widths(columns);
  std::vector<bool> is_count(columns, true);
  for (size_t i = 0; i < table.size(); ++i) {
    for (size_t j = 0; j < columns; ++j) {
      const std::string& cell = table[i][j];
      widths[j] = std::max(widths[j], display_width(cell));
      if (i > 0 && cell.find_first_not_of("0123456789,") != std::string::npos) is_count[j] = false;
    }
  }
  std::string text;
  for (const std::vector<std::string>& row : table) {
    std::string line;
    for (size_t j = 0; j < columns; ++j) {
      const std::string padding(widths[j] - display_width(row[j]), ' ');
      line.append(is_count[j] ? padding + row[j] : row[j] + padding).append("   ");
    }
    text.append(line, 0, line.find_last_not_of(' ') + 1).append("\n");
  }
  return text;
}

std::string introduce(const Dataset& dataset) {
  std::string text = fmt::format("{}: {}\n", dataset.name, describe_size(dataset));
  for (const std::string& note : dataset.notes) text += fmt::format("note: {}\n", note);
  return text;
}

std::string list_remarks(const std::vector<ColumnOutcome>& outcomes) {
  std::string text;
  for (const ColumnOutcome& outcome : outcomes) {
    if (!outcome.remark.empty()) text += fmt::format("{}: {}\n", outcome.label, outcome.remark);
  }
  return text;
}

void Console::say(const std::string& lines) const {
  if (!quiet_) std::fputs(lines.c_str(), stderr);
}

void Console::summarise(const std::vector<ColumnOutcome>& outcomes,
                        const std::string& count_heading) const {
  say(lay_out(outcome_table(outcomes, count_heading)));
  std::vector<ColumnOutcome> shown = outcomes;
  // A hole that is left is never passed over in silence.
  if (quiet_) std::erase_if(shown, [](const ColumnOutcome& o) { return is_filled(o.role); });
  std::fputs(list_remarks(shown).c_str(), stderr);
}

void Console::wrote(const std::string& path) const {
  if (path != "-") say(fmt::format("wrote {}\n", printable(path)));
}

void keep_apart(const std::vector<std::string>& outputs, const std::vector<std::string>& inputs) {
  for (const std::string& output : outputs) {
    for (const std::string& input : inputs) {
      if (output.empty() || input.empty() || !would_overwrite(output, input)) continue;
      fail("writing {} would change {}. Choose another name", printable(output), printable(input));
    }
  }
}

}  // namespace fillnet
