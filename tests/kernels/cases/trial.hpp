// The table of kernel cases, which the tests check and bench_kernels also times.
//
// A case is a function that declares its arrays, runs one kernel, and says what each element of
// the result should be, in fp64 and without the kernel's own maths. loss.cpp is a short example.
#pragma once

#include <any>
#include <deque>
#include <optional>
#include <string>

#include "kernels/random.hpp"
#include "tests/kernels/cases/array.hpp"

namespace fillnet::testing {

// Of a kernel's result. Only products use the depth.
struct Size : Shape {
  int depth = 0;
};

// An element may be off by absolute + relative * |reference|, and by its rounding if it is bf16.
struct Tolerance {
  double absolute = 1e-6;
  double relative = 1e-5;
  bool holes = false;  // whether a reference of NaN asks for a hole
};
inline constexpr Tolerance kExact{0, 0};
inline constexpr Tolerance kExactOrHole{0, 0, true};
inline constexpr double kBf16Rounding = 0x1p-8;  // at most, as a share of the value

class Trial {
 public:
  struct Options {
    bool replayed = false;  // from a graph and with bare arrays, or directly and with guarded ones
    int samples = 0;        // if set, only so many elements of each result are checked
  };

  Trial(Stream& stream, Size size, Options options)
      : stream_(stream), size_(size), options_(options) {}

  Size size() const { return size_; }
  Shape shape() const { return size_.shape(); }
  bool uses_bf16() const { return stream_.uses_bf16(); }

  // Random values, others on each call.
  Values uniform(double low, double high);
  Values integers(int count);  // from 0 to count - 1

  // NaN in place of this share of the values, but of all in some rows and of none in others.
  Values with_holes(const Values&, double share);

  // The kernel must leave an input as it is, and `expect` must be called for all the others.
  const Array& input(Shape, Type, const Values&);
  const Array& output(Shape, Type);
  const Array& updated(Shape, Type, const Values&);
  const Array& scratch(Shape);

  // A step count for each member, all different, and a source of draws that uses them.
  const Array& steps();
  Random random();

  // Word `index` of that source, and the word of one element of a matrix with this shape.
  uint32_t word(int member, size_t index) const;
  uint32_t word(Shape, At) const;

  template <class Kernel>
  void run(const Kernel& kernel, double flops = 0) {
    flops_ = flops;
    launch_ = [&stream = stream_, kernel] { stream.run(kernel); };
    if (stand_in_.has_value()) {
      launch_ = [other = std::any_cast<void (*)(const Kernel&, Gpu&)>(stand_in_),
                 gpu = stream_.backend().gpu(), kernel] { other(kernel, *gpu); };
    }
    execute();
  }

  // Makes `run` call this function in place of the kernel's own run_on_gpu.
  template <class Kernel>
  void stand_in(void (*other)(const Kernel&, Gpu&)) {
    stand_in_ = other;
  }

  // Throws unless each element is close to its reference. NaN is close to no number.
  // `slack` adds to the tolerance of each element.
  void expect(const char* name, const Array&, const Values& reference, Tolerance = {},
              const Values& slack = {});

  // For a product of this depth whose operands lie between -1 and 1.
  Tolerance product_tolerance(int depth) const;

  // Throws if a result was never compared.
  void finish() const;

  // For timing, after `run`. The bytes count an element once for a read and once for a write.
  const std::function<void()>& launch() const { return launch_; }
  double bytes() const { return bytes_; }
  double footprint() const { return footprint_; }  // these bytes count it once in all
  double flops() const { return flops_; }

 private:
  const Array& add(Shape, Type, const Values&, int accesses);
  void execute();

  Stream& stream_;
  Size size_;
  Options options_;
  std::deque<Array> arrays_;
  std::vector<const Array*> inputs_, unchecked_;
  const Array* steps_ = nullptr;
  std::function<void()> launch_;
  std::any stand_in_;
  uint64_t sources_ = 0;
  double bytes_ = 0, footprint_ = 0, flops_ = 0;
};

// What sets a kernel's pace, and with it the sizes that it is tried and timed at.
enum class Kind {
  memory,   // one pass over matrices
  product,  // a matrix product
  update,   // a product as deep as a batch, whose time goes into the weights' memory
  solve,    // a system of equations for each row, whose arithmetic outweighs its memory
  sort,     // along one row per member; it allocates, so it cannot be captured
  latency,  // next to no work
};

struct Case {
  // What sets a rung of bench/ladder apart, besides that it needs a GPU.
  struct Rung {
    Size timed_at;
    bool needs_bf16;
  };

  std::string name;
  std::function<void(Trial&)> body;
  Kind kind = Kind::memory;
  bool timed = true;  // false for a variant that would only repeat a line of the benchmark
  std::optional<Rung> rung;

  bool runs_on(const Stream&) const;
};

// Sorted by name, except that the rungs of a ladder keep their order.
const std::vector<Case>& all_cases();

// A constant of this type, at the end of a file of cases, enters them in the table.
struct Cases {
  Cases(std::initializer_list<Case> cases) : Cases(std::vector<Case>(cases)) {}
  explicit Cases(const std::vector<Case>&);
};

}  // namespace fillnet::testing
