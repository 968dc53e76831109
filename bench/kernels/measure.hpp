// Timing the table's cases, each beside what the same device did at its best in the same run.
#pragma once

#include "tests/kernels/cases/trial.hpp"

namespace fillnet::bench {

// Of one run of a kernel.
struct Timing {
  double seconds = 0;  // the median
  double spread = 0;   // the interquartile range, as a share of the median
};

struct Result {
  std::string kernel;
  testing::Size size;
  Timing timing;
  double bytes = 0, flops = 0;

  // The time that the bytes would take in a copy, or the flops in a large product, whichever is
  // longer, as a share of the kernel's. It is 0 for a kernel that neither describes.
  double share = 0;
  const char* ceiling = "none";
};

// The most that the device moves beyond its caches, and the most that it multiplies.
struct Roofs {
  double bytes_per_second, flops_per_second;
};

std::string text_of(testing::Size);

class Bench {
 public:
  explicit Bench(Stream& stream) : stream_(stream) {}

  // Most cases are timed at a size whose arrays stay in the cache, and then at one far beyond it.
  std::vector<testing::Size> sizes_for(const testing::Case&) const;

  // Throws if the kernel's result is wrong.
  Result measure(const testing::Case&, testing::Size);

  Roofs roofs();

 private:
  // Each call takes a sample, and returns the seconds of one run.
  using Timer = std::function<double()>;

  testing::Size beyond_caches(const testing::Case&, int depth) const;
  Timer timer_of(const std::function<void()>& launch, bool capturable);

  // What this much work would take at the ceiling.
  Timer copy_timer(double bytes);
  Timer product_timer(double flops);

  Stream& stream_;
  std::vector<OperandBuffer> copied_, multiplied_;  // the ceilings' arrays
};

}  // namespace fillnet::bench
