// cuBLASLt is loaded when a GPU first multiplies. Linked in the usual way, its hundreds of
// megabytes would slow every start, and a machine without it could not run even on the CPU.
#pragma once

#include <cublasLt.h>

namespace fillnet::cuda {

// Throws if the library or the function is missing.
void* find_cublas_function(const char* name);

// Throws unless the call succeeded.
void check(cublasStatus_t status, const char* function);

}  // namespace fillnet::cuda

// The library's function of that name, looked up once.
#define FILLNET_CUBLAS(function)                                                                 \
  ([] {                                                                                          \
    static const auto found =                                                                    \
        reinterpret_cast<decltype(&(function))>(fillnet::cuda::find_cublas_function(#function)); \
    return found;                                                                                \
  }())

#define FILLNET_CUBLAS_CALL(function, ...) \
  fillnet::cuda::check(FILLNET_CUBLAS(function)(__VA_ARGS__), #function)
