// What nvcc would supply. It is included ahead of each .cu file, which g++ then compiles unchanged.
#pragma once

#include "tests/shim/emulator/intrinsics.hpp"
// The launch helpers use the intrinsics.
#include "kernels/cuda/launch.cuh"

template <class Arguments>
void fillnet::cuda::launch(void (*kernel)(Arguments), dim3 grid, dim3 block, cudaStream_t stream,
                           const Arguments& arguments) {
  Arguments frozen = arguments;
#if __has_builtin(__builtin_clear_padding)
  __builtin_clear_padding(&frozen);  // whose leftover bytes could pass for an address
  emulator::refuse_host_pointers(&frozen, sizeof frozen);
#endif
  emulator::enqueue(stream, [=] {
    emulator::with_device_memory([&] { emulator::run_grid(grid, block, [&] { kernel(frozen); }); });
  });
}
