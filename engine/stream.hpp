// The device, and the queue of kernels on it. Nothing above this class knows which device it is.
#pragma once

#include <memory>
#include <optional>

#include "kernels/backend.hpp"
#include "kernels/cpu/cpu.hpp"

namespace fillnet {

class Stream {
 public:
  // Starting a GPU takes about a second. So Device::automatic keeps a job on the CPU if it is known
  // to have so few floating-point operations that the CPU would be done by then.
  explicit Stream(const DeviceOptions&, double flops = kLargeJob);

  static constexpr double kLargeJob = 1e30;

  template <class Kernel>
  void run(const Kernel& kernel) {
    if constexpr (FILLNET_HAS_CUDA) {
      if (Gpu* gpu = backend_->gpu()) return run_on_gpu(kernel, *gpu);
    }
    static_cast<Cpu&>(*backend_).run(kernel);
  }

  Backend& backend() const { return *backend_; }
  bool uses_bf16() const { return backend_->precision() == Precision::bf16; }

  // For a stream like this one that runs on its caller's thread alone. A GPU has none.
  std::optional<DeviceOptions> one_thread() const;

 private:
  std::unique_ptr<Backend> backend_;
};

// How many CPU threads these options ask for.
int thread_count(const DeviceOptions&);

// The size to assume for applying a saved network. It does not depend on the number of rows, so
// that neither the device nor, with it, the rounding of a row's fill does.
inline double flops_to_fill(double weights) { return 2 * weights * 20'000; }

}  // namespace fillnet
