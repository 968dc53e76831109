#include "apps/common/figures.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace fillnet {

void print_figures(const Figures& figures, bool json) {
  std::vector<std::string> members;
  for (const auto& [name, values] : figures) {
    const std::string list = fmt::to_string(fmt::join(values, ","));
    members.push_back(
        fmt::format("\"{}\":{}", name, values.size() == 1 ? list : fmt::format("[{}]", list)));
    if (!json) fmt::print("{:<18}{:>9.4f}\n", name, fmt::join(values, ""));
  }
  if (json) fmt::print("{{{}}}\n", fmt::join(members, ","));
}

}  // namespace fillnet
