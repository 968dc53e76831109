#include "kernels/cpu/crew.hpp"

#include <doctest/doctest.h>
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <thread>
#include <vector>

namespace fillnet::cpu {
namespace {

// The counts are plain integers, so each call must also see what the last one wrote.
bool does_each_part_once(int calls) {
  constexpr int kMostParts = 5;
  std::vector<int> counts(kMostParts);
  std::vector<int> wanted(kMostParts);
  for (int call = 0; call < calls && counts == wanted; ++call) {
    const int parts = 1 + call % kMostParts;
    share_out(parts, [&](int part) { ++counts[part]; });
    for (int part = 0; part < parts; ++part) ++wanted[part];
  }
  return counts == wanted;
}

TEST_CASE("a crew does each part once, for each of several callers") {
  bool other = false;
  std::thread caller([&] { other = does_each_part_once(5000); });
  CHECK(does_each_part_once(5000));
  caller.join();
  CHECK(other);
}

TEST_CASE("a crew's parts run at the same time, even after its helpers have slept") {
  for (int round = 0; round < 2; ++round) {
    std::atomic<int> arrived = 0;
    share_out(3, [&](int) {
      for (++arrived; arrived < 3;) std::this_thread::yield();
    });
    CHECK(arrived == 3);
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
}

TEST_CASE("a forked process, which has lost its helpers, does their parts itself") {
  REQUIRE(does_each_part_once(10));
  const pid_t child = fork();
  if (child == 0) _exit(does_each_part_once(10) ? 0 : 1);
  int status = -1;
  waitpid(child, &status, 0);
  CHECK(status == 0);
}

}  // namespace
}  // namespace fillnet::cpu
