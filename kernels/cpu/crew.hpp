// The threads that help one caller with its kernels.
//
// An OpenMP team meets at a barrier after every kernel, thousands of times a second, and each
// meeting lasts until the system has given every thread a turn. So a step slows down many times
// over on a busy machine. Here a part is only offered to a helper, and if that helper has not come
// by the time the caller is free, the caller does the part itself.
#pragma once

#include <functional>

namespace fillnet::cpu {

// Calls job(0) ... job(parts - 1), each once, on up to as many threads. `job` must not throw.
void share_out(int parts, const std::function<void(int part)>& job);

}  // namespace fillnet::cpu
