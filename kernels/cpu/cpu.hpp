// The CPU as a back end.
#pragma once

#include <vector>

#include "kernels/backend.hpp"

namespace fillnet {

class Cpu : public Backend {
 public:
  Cpu(Precision, int threads);

  // Whether oneDNN can multiply bf16 here at all, natively or by emulation.
  static bool supports_bf16();

  template <class Kernel>
  void run(const Kernel& kernel) {
    if (recording_ == nullptr)
      return run_on_cpu(kernel, Share{.threads = threads_, .least_work = kWorthWaking});
    recording_->push_back([kernel](Share share) { run_on_cpu(kernel, share); });
  }

  std::string description() const override;
  Precision precision() const override { return precision_; }
  std::shared_ptr<void> allocate(size_t bytes) override;
  void zero(void* data, size_t bytes) override;
  void copy_rows(void* to, size_t to_pitch, const void* from, size_t from_pitch, size_t row_bytes,
                 size_t rows) override;
  Graph capture(int members, const std::function<void()>& work) override;
  void join() override {}
  double seconds_of(const std::function<void()>& work) override;

 private:
  // Between a graph's kernels the threads stay awake. For a lone kernel they may have to be woken,
  // and on a busy machine waited for.
  static constexpr int kWorthWaking = 1 << 18;

  using Recording = std::vector<std::function<void(Share)>>;

  void refuse_while_recording() const;

  Precision precision_;
  int threads_;
  Recording* recording_ = nullptr;
};

}  // namespace fillnet
