// Manual pages and shell completions, written from a program's own flags so that they cannot drift.
#pragma once

#include <string>
#include <vector>

namespace fillnet {

struct FlagHelp {
  std::vector<std::string> names;  // "-o", "--output"; or "DATA", for an argument with no flag
  std::string value;               // "N", "fast|normal|best", or empty if it takes none
  std::string help;
  std::string group;
  bool required = false;

  bool is_positional() const { return !names[0].starts_with('-'); }
};

struct CommandHelp {
  std::string name;
  std::string help;
  std::string footer;
  std::vector<FlagHelp> flags;
  std::vector<CommandHelp> commands;
};

std::string manual_page(const CommandHelp&);

std::string bash_completion(const CommandHelp&);
std::string zsh_completion(const CommandHelp&);
std::string fish_completion(const CommandHelp&);

}  // namespace fillnet
