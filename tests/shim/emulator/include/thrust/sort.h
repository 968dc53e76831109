// Stands in for Thrust's header of this name.
#pragma once

#include <thrust/execution_policy.h>

#include <algorithm>
#include <map>

#include "tests/shim/emulator/emulator.hpp"

namespace thrust {

// Like the real sorts, these allocate and wait for their stream, so they cannot be captured.
inline void after_stream(cuda::Policy policy, const std::function<void()>& work) {
  if (cudaStreamSynchronize(policy.stream) != cudaSuccess) emulator::fail("a sort was captured");
  emulator::with_device_memory(work);
}

template <class Key>
void sort(cuda::Policy policy, Key* first, Key* last) {
  emulator::require_on_device(first, (last - first) * sizeof(Key));
  after_stream(policy, [&] { std::sort(first, last); });
}

template <class Key, class Value>
void stable_sort_by_key(cuda::Policy policy, Key* first, Key* last, Value* values) {
  const size_t count = last - first;
  emulator::require_on_device(first, count * sizeof(Key));
  emulator::require_on_device(values, count * sizeof(Value));
  after_stream(policy, [&] {
    std::multimap<Key, Value> sorted;  // which keeps equal keys in the order of their insertion
    for (size_t i = 0; i < count; ++i) sorted.emplace(first[i], values[i]);
    for (const auto& [key, value] : sorted) {
      *first++ = key;
      *values++ = value;
    }
  });
}

}  // namespace thrust
