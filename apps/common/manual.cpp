#include "apps/common/manual.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace fillnet {
namespace {

// Text as roff needs it. The mark at each line's start keeps a full stop there from being a
// request.
std::string roff(std::string_view text) {
  std::string escaped = "\\&";
  for (const char c : text) {
    escaped += c == '\\' ? "\\e" : c == '-' ? "\\-" : c == '\n' ? "\n.br\n\\&" : std::string(1, c);
  }
  return escaped;
}

std::string spelled(const FlagHelp& flag, const std::string& names) {
  if (flag.is_positional()) return fmt::format("\\fI{}\\fR", roff(names));
  return fmt::format("\\fB{}\\fR{}", roff(names),
                     flag.value.empty() ? "" : fmt::format(" \\fI{}\\fR", roff(flag.value)));
}

std::string synopsis(const std::string& call, const CommandHelp& command) {
  std::string line = fmt::format("\\fB{}\\fR", roff(call));
  for (const FlagHelp& flag : command.flags) {
    const std::string word = spelled(flag, flag.names[0]);
    if (flag.required) line += fmt::format(" {}", word);
    if (!flag.required && flag.is_positional()) line += fmt::format(" [{}]", word);
  }
  return line + " [\\fIflags\\fR]\n.br\n";
}

std::string describe_flags(const CommandHelp& command) {
  std::string text;
  std::string group = command.flags.front().group;
  for (const FlagHelp& flag : command.flags) {
    if (flag.group != group) text += fmt::format(".SS {}\n", roff(flag.group));
    group = flag.group;
    text += fmt::format(".TP\n{}\n{}\n", spelled(flag, fmt::to_string(fmt::join(flag.names, ", "))),
                        roff(flag.help));
  }
  return command.footer.empty() ? text : text + fmt::format(".PP\n{}\n", roff(command.footer));
}

}  // namespace

std::string manual_page(const CommandHelp& program) {
  std::string page = fmt::format(
      ".TH {0} 1 \"\" \"fillnet {1}\" \"User Commands\"\n.nh\n.ad l\n"
      ".SH NAME\n{0} \\- {2}\n.SH SYNOPSIS\n",
      program.name, FILLNET_VERSION, roff(program.help));
  if (program.commands.empty()) page += synopsis(program.name, program);
  for (const CommandHelp& command : program.commands) {
    page += synopsis(program.name + " " + command.name, command);
  }
  page += ".SH OPTIONS\n" + describe_flags(program);
  for (const CommandHelp& command : program.commands) {
    page += fmt::format(".SH {} {}\n{}.\n{}", program.name, command.name, roff(command.help),
                        describe_flags(command));
  }
  return page +
         ".SH EXIT STATUS\n0 when done, 1 for bad input or a failure, and 2 for bad usage.\n"
         ".SH SEE ALSO\nThe manual is in \\fIshare/doc/fillnet\\fR, under the installation "
         "prefix.\n";
}

}  // namespace fillnet
