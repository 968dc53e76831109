// The emulator's core: a GPU's threads, memory and streams, on one thread of the CPU.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <cstdint>
#include <functional>

namespace emulator {

// Ends the program, for a mistake that a real GPU would answer with a fault or with garbage.
[[noreturn]] void fail(const char* mistake);

// threads.cpp

inline constexpr int kWarpSize = 32;

// Runs `thread` once for each thread of the grid.
void run_grid(dim3 grid, dim3 block, const std::function<void()>& thread);
int lane();
void wait_for_block();
void wait_for_lanes(uint32_t mask);

// Each lane in the mask offers a value, and gets that of its source lane.
uint64_t exchange(uint32_t mask, uint64_t offered, int source);

// memory.cpp

bool is_on_device(const void* address);

// Fails unless all these bytes lie in one allocation.
void require_on_device(const void* address, size_t bytes);

// Fails if any of these words points to the host's heap, stack or globals.
void refuse_host_pointers(const void* arguments, size_t bytes);

// Device memory can be touched at its own addresses only during `work`.
void with_device_memory(const std::function<void()>& work);

// streams.cpp

// `work` runs once something has to wait for it, or at each launch of the graph being captured.
void enqueue(cudaStream_t, std::function<void()> work);
bool is_capturing();
void finish_all_streams();

}  // namespace emulator
