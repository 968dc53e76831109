#include "engine/stream.hpp"

#include <omp.h>

#include <stdexcept>

namespace fillnet {
namespace {

std::unique_ptr<Backend> open_backend(const DeviceOptions& options, double flops) {
  if constexpr (FILLNET_HAS_CUDA) {
    constexpr double kFlopsPerCoreSecond = 5e10;
    const bool worth_starting = flops > kFlopsPerCoreSecond * std::min(thread_count(options), 4);
    if (options.device == Device::cuda ||
        (options.device == Device::automatic && worth_starting && gpu_is_present())) {
      return open_gpu(options.precision);
    }
  } else if (options.device == Device::cuda) {
    throw std::runtime_error("this program was built without CUDA");
  }
  return std::make_unique<Cpu>(options.precision, options.threads);
}

}  // namespace

int thread_count(const DeviceOptions& options) {
  return options.threads > 0 ? options.threads : omp_get_max_threads();
}

Stream::Stream(const DeviceOptions& options, double flops)
    : backend_(open_backend(options, flops)) {}

std::optional<DeviceOptions> Stream::one_thread() const {
  if (backend_->gpu() != nullptr) return std::nullopt;
  return DeviceOptions{Device::cpu, backend_->precision(), 1};
}

}  // namespace fillnet
