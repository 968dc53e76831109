// Stands in for Thrust's header of this name.
#pragma once

#include <cuda_runtime.h>

namespace thrust::cuda {

struct Policy {
  cudaStream_t stream = nullptr;

  Policy on(cudaStream_t chosen) const { return {chosen}; }
};

inline constexpr Policy par;

}  // namespace thrust::cuda
