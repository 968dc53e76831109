#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "apps/common/manual.hpp"

namespace fillnet {
namespace {

// The words that a flag takes, with spaces between them. Empty if it takes any value, or none.
std::string choices(const FlagHelp& flag) {
  std::string words = flag.value.find('|') == std::string::npos ? "" : flag.value;
  std::ranges::replace(words, '|', ' ');
  return words;
}

std::string escaped(std::string_view text, std::string_view special) {
  std::string result;
  for (const char c : text) {
    if (special.find(c) != std::string_view::npos) result += '\\';
    result += c;
  }
  return result;
}

// Sets `words` from the word before the cursor. With none, bash offers files.
std::string bash_cases(const CommandHelp& command) {
  std::string cases;
  std::vector<std::string> flags;
  for (const FlagHelp& flag : command.flags) {
    if (flag.is_positional()) continue;
    flags.insert(flags.end(), flag.names.begin(), flag.names.end());
    if (flag.value.empty()) continue;
    cases += fmt::format("      {}) words='{}' ;;\n", fmt::join(flag.names, "|"), choices(flag));
  }
  std::string names;
  for (const CommandHelp& inner : command.commands) names += inner.name + " ";
  return fmt::format(
      "    case $3 in\n{}      *) if [[ $2 == -* ]]; then words='{}'; else words='{}'; fi ;;\n"
      "    esac ;;\n",
      cases, fmt::join(flags, " "), names);
}

std::string zsh_arguments(const CommandHelp& command, std::string_view rest) {
  std::string call = "_arguments";
  for (const FlagHelp& flag : command.flags) {
    if (flag.is_positional()) continue;
    const std::string action =
        choices(flag).empty() ? "_files" : fmt::format("({})", choices(flag));
    const std::string value =
        flag.value.empty() ? "" : fmt::format(":{}:{}", escaped(flag.value, ":"), action);
    for (const std::string& name : flag.names) {
      const std::string spec = fmt::format("*{}[{}]{}", name, escaped(flag.help, "[]:\\"), value);
      call += fmt::format(" \\\n    \"{}\"", escaped(spec, "\"$`\\"));
    }
  }
  return fmt::format("{} \\\n    {}", call, rest);
}

std::string fish_lines(const std::string& start, const CommandHelp& command) {
  std::string lines;
  for (const FlagHelp& flag : command.flags) {
    if (flag.is_positional()) continue;
    lines += start;
    for (const std::string& name : flag.names) {
      lines += name.starts_with("--") ? " -l " + name.substr(2) : " -s " + name.substr(1);
    }
    if (!flag.value.empty())
      lines += choices(flag).empty() ? " -r" : " -xa '" + choices(flag) + "'";
    lines += fmt::format(" -d '{}'\n", escaped(flag.help, "'\\"));
  }
  return lines;
}

}  // namespace

std::string bash_completion(const CommandHelp& program) {
  std::string cases;
  for (const CommandHelp& command : program.commands) {
    cases += fmt::format("  {})\n{}", command.name, bash_cases(command));
  }
  return fmt::format(R"sh(_{0}() {{
  local words command=
  ((COMP_CWORD > 1)) && command=${{COMP_WORDS[1]}}
  case $command in
{1}  *)
{2}  esac
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$2")
}}
complete -o default -F _{0} {0}
)sh",
                     program.name, cases, bash_cases(program));
}

std::string zsh_completion(const CommandHelp& program) {
  std::string cases;
  std::string names;
  for (const CommandHelp& command : program.commands) {
    cases += fmt::format("  {}) shift words; ((CURRENT--)); {} ;;\n", command.name,
                         zsh_arguments(command, "'*:file:_files'"));
    names += command.name + " ";
  }
  const std::string rest = names.empty() ? "'*:file:_files'" : "'1:command:(" + names + ")'";
  return fmt::format(R"sh(#compdef {}
local command=
((CURRENT > 2)) && command=$words[2]
case $command in
{}  *) {} ;;
esac
)sh",
                     program.name, cases, zsh_arguments(program, rest));
}

std::string fish_completion(const CommandHelp& program) {
  const std::string start = "complete -c " + program.name;
  const std::string at_top = program.commands.empty() ? start : start + " -n __fish_use_subcommand";
  std::string lines = fish_lines(at_top, program);
  for (const CommandHelp& command : program.commands) {
    lines += fmt::format("{} -fa {} -d '{}'\n", at_top, command.name, escaped(command.help, "'\\"));
    lines += fish_lines(start + " -n '__fish_seen_subcommand_from " + command.name + "'", command);
  }
  return lines;
}

}  // namespace fillnet
