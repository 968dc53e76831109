#pragma once

#include <cstdlib>
#include <string_view>

// Whether this is the bug that FILLNET_PLANTED_BUG switches on. See planted_bugs.cmake.
inline bool planted(std::string_view bug) {
  static const char* const chosen = std::getenv("FILLNET_PLANTED_BUG");
  return chosen != nullptr && bug == chosen;
}

// Changes from call to call, as nothing in a captured step may.
inline unsigned next_count() {
  static unsigned calls = 0;
  return calls++;
}
