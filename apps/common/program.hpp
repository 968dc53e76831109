// What every executable does round its work.
#pragma once

#include <functional>

namespace fillnet {

inline constexpr int kExitFailure = 1;
inline constexpr int kExitUsage = 2;

// Returns the exit status. An exception becomes a message, and Ctrl-C removes unfinished outputs.
// Call it before any thread is started.
int run_program(const char* name, const std::function<int()>& work);

}  // namespace fillnet
