// A CUDA device as a back end.
#pragma once

#include <cuda_runtime.h>

#include <array>
#include <memory>
#include <type_traits>

#include "kernels/backend.hpp"

namespace fillnet {

// Throws unless the call succeeded. `what` finishes the sentence "CUDA failed to ...".
void check(cudaError_t status, const char* what);

// Holds a CUDA handle, such as a cudaStream_t, and destroys it with the last copy.
template <class Handle>
using Owned = std::shared_ptr<std::remove_pointer_t<Handle>>;

class Blas;

class Gpu : public Backend {
 public:
  explicit Gpu(Precision);

  cudaStream_t stream() const { return main_.stream.get(); }

  // A stream whose next kernel starts after the main stream's work so far, and then runs beside it.
  cudaStream_t side_stream();

  // cuBLASLt's state, which matmul.cu creates on first use.
  std::shared_ptr<Blas> blas;

  std::string description() const override;
  Precision precision() const override { return precision_; }
  std::shared_ptr<void> allocate(size_t bytes) override;
  void zero(void* data, size_t bytes) override;
  void copy_rows(void* to, size_t to_pitch, const void* from, size_t from_pitch, size_t row_bytes,
                 size_t rows) override;
  Graph capture(int members, const std::function<void()>& work) override;
  void join() override;
  double seconds_of(const std::function<void()>& work) override;
  Gpu* gpu() override { return this; }

 private:
  struct Lane {
    Lane();
    void wait_for(const Lane& other) const;

    Owned<cudaStream_t> stream;
    Owned<cudaEvent_t> reached;
  };

  std::string name_;
  Precision precision_;
  Lane main_;
  std::array<Lane, 4> sides_;
  size_t forks_ = 0;  // since the last join
};

}  // namespace fillnet
