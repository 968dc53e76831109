// What the CPU and the GPU both provide, besides the kernels.
//
// A kernel is a struct of arguments. Its header states the formula, gives the maths of one element,
// and declares run_on_cpu (defined in cpu/) and run_on_gpu (defined in cuda/).
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <string>

#include "kernels/options.hpp"

namespace fillnet {

class Gpu;

// The part of a kernel's work that one call on the CPU does, and the threads that it may use.
struct Share {
  static constexpr int kAllMembers = -1;

  int threads = 1;
  int member = kAllMembers;
  int least_work = 8192;  // simple operations, below which a further thread does not pay
};

// Runs a captured sequence of kernels so many times.
using Graph = std::function<void(int times)>;

class Backend {
 public:
  virtual ~Backend() = default;

  virtual std::string description() const = 0;  // "cpu (2 threads, bf16)"
  virtual Precision precision() const = 0;      // never `automatic`

  // Zeroed, and aligned to 64 bytes or more.
  virtual std::shared_ptr<void> allocate(size_t bytes) = 0;
  virtual void zero(void* data, size_t bytes) = 0;

  // Either side may be on the host or on the device. The copy is complete on return.
  virtual void copy_rows(void* to, size_t to_pitch, const void* from, size_t from_pitch,
                         size_t row_bytes, size_t rows) = 0;

  // Records the kernels that `work` runs, with their arguments, in place of running them. Every
  // matrix that they write must have this many members, and no member may read another's results.
  virtual Graph capture(int members, const std::function<void()>& work) = 0;

  // Makes later kernels wait for those that run beside the main sequence (see fused_update.hpp).
  virtual void join() = 0;

  // How long `work` keeps the device busy.
  virtual double seconds_of(const std::function<void()>& work) = 0;

  virtual Gpu* gpu() { return nullptr; }
};

// Both exist only in a build with CUDA.
bool gpu_is_present();
std::unique_ptr<Backend> open_gpu(Precision);

constexpr const char* name_of(Precision precision) {
  switch (precision) {
    case Precision::fp32: return "fp32";
    case Precision::tf32: return "tf32";
    case Precision::bf16: return "bf16";
    default: return "auto";
  }
}

}  // namespace fillnet
