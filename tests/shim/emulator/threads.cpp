// A block's threads are fibers, which switch only where CUDA lets one wait for another.
//
// The schedule is the most unfair legal one: each warp runs as far as it can before the next one
// starts. A missing barrier then reads stale data in at least one of the two orders.
#include <boost/context/fiber.hpp>
#include <boost/context/protected_fixedsize_stack.hpp>
#include <cstdio>
#include <cstdlib>
#include <span>
#include <vector>

#include "tests/shim/emulator/intrinsics.hpp"

namespace emulator {
namespace {

namespace context = boost::context;

constexpr int kMostThreads = 1024;
const bool kBackwards = std::getenv("FILLNET_THREADS_BACKWARDS") != nullptr;

enum class State { ready, at_block_barrier, at_warp_barrier, exited };

struct Thread {
  uint3 index;
  State state;
  uint32_t awaited_lanes;
  uint64_t offered;
  context::fiber* fiber;  // only between its start and its exit
};

Thread threads[kMostThreads];
int current = 0;
const std::function<void()>* kernel = nullptr;
context::fiber scheduler;

void pause(State state) {
  threads[current].state = state;
  scheduler = std::move(scheduler).resume();
}

// Fibers are reused and never destroyed. A kernel with no barrier runs all its threads on one.
std::vector<context::fiber*>& idle_fibers() {
  static auto* const idle = new std::vector<context::fiber*>;
  return *idle;
}

context::fiber* take_fiber() {
  if (idle_fibers().empty()) {
    return new context::fiber(std::allocator_arg, context::protected_fixedsize_stack(256 << 10),
                              [](context::fiber&& caller) -> context::fiber {
                                scheduler = std::move(caller);
                                for (;;) {
                                  (*kernel)();
                                  pause(State::exited);
                                }
                              });
  }
  context::fiber* const fiber = idle_fibers().back();
  idle_fibers().pop_back();
  return fiber;
}

void resume(int index) {
  Thread& thread = threads[index];
  if (thread.state != State::ready) return;
  if (thread.fiber == nullptr) thread.fiber = take_fiber();
  current = index;
  threadIdx = thread.index;
  *thread.fiber = std::move(*thread.fiber).resume();
  if (thread.state == State::exited) idle_fibers().push_back(thread.fiber);
}

template <class Body>
void in_order(int count, const Body& body) {
  for (int i = 0; i < count; ++i) body(kBackwards ? count - 1 - i : i);
}

// Frees the lanes whose partners have all arrived or exited. Returns whether there were any.
bool release_lanes(std::span<Thread> warp) {
  uint32_t elsewhere = 0;
  for (size_t i = 0; i < warp.size(); ++i) {
    if (warp[i].state == State::at_block_barrier) elsewhere |= 1u << i;
  }
  bool released = false;
  for (Thread& thread : warp) {
    if (thread.state != State::at_warp_barrier) continue;
    if ((thread.awaited_lanes & elsewhere) != 0)
      fail("the lanes of a warp wait at different barriers");
    thread.state = State::ready;
    released = true;
  }
  return released;
}

bool release_block(std::span<Thread> block) {
  bool released = false;
  for (Thread& thread : block) {
    if (thread.state != State::at_block_barrier) continue;
    thread.state = State::ready;
    released = true;
  }
  return released;
}

uint3 coordinates(unsigned index, dim3 size) {
  return {index % size.x, index / size.x % size.y, index / size.x / size.y};
}

void run_block(std::span<Thread> block) {
  const auto count = static_cast<int>(block.size());
  for (int i = 0; i < count; ++i) block[i] = {coordinates(i, blockDim), State::ready};
  do {
    in_order((count + kWarpSize - 1) / kWarpSize, [&](int warp) {
      const int first = warp * kWarpSize;
      const int lanes = std::min(kWarpSize, count - first);
      do {
        in_order(lanes, [&](int lane) { resume(first + lane); });
      } while (release_lanes(block.subspan(first, lanes)));
    });
  } while (release_block(block));
}

}  // namespace

void fail(const char* mistake) {
  std::fprintf(stderr, "emulator: %s\n", mistake);
  std::abort();  // doctest then names the test
}

void run_grid(dim3 grid, dim3 block, const std::function<void()>& thread) {
  const unsigned count = block.x * block.y * block.z;
  const auto blocks = static_cast<int>(grid.x * grid.y * grid.z);
  if (count == 0 || count > kMostThreads || block.z > 64 || blocks <= 0 || grid.y > 65535 ||
      grid.z > 65535) {
    fail("a launch's grid or block is empty or too large");
  }
  gridDim = grid;
  blockDim = block;
  kernel = &thread;
  for (Thread& unused : threads) unused.state = State::exited;
  in_order(blocks, [&](int index) {
    blockIdx = coordinates(index, grid);
    run_block({threads, count});
  });
}

int lane() { return current % kWarpSize; }

void wait_for_block() { pause(State::at_block_barrier); }

void wait_for_lanes(uint32_t mask) {
  if ((mask >> lane() & 1) == 0) fail("a lane is missing from its own mask");
  threads[current].awaited_lanes = mask;
  pause(State::at_warp_barrier);
}

uint64_t exchange(uint32_t mask, uint64_t offered, int source) {
  threads[current].offered = offered;
  wait_for_lanes(mask);
  const Thread& from = threads[current - lane() + source];
  if ((mask >> source & 1) == 0 || from.state == State::exited) {
    fail("a shuffle reads a lane that takes no part in it");
  }
  const uint64_t received = from.offered;
  wait_for_lanes(mask);
  return received;
}

}  // namespace emulator
