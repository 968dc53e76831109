// cuBLASLt's product in its own terms, which are column-major:
//
//   D = epilogue(alpha op(A) op(B) + beta C + bias)      with one bias for each row of D
#pragma once

#include <cublasLt.h>

namespace emulator {

struct Layout {
  cudaDataType type;
  int64_t rows, cols, leading;
  int32_t batches = 1;
  int64_t batch_stride = 0;
};

struct Operation {
  cublasComputeType_t compute;
  cublasOperation_t transpose_a = CUBLAS_OP_N, transpose_b = CUBLAS_OP_N;
  cublasLtEpilogue_t epilogue = CUBLASLT_EPILOGUE_DEFAULT;
  const void* bias = nullptr;
  int64_t bias_stride = 0;
};

struct Product {
  Operation operation;
  Layout a, b, c, d;
  const void *a_data = nullptr, *b_data = nullptr, *c_data = nullptr;
  void* d_data = nullptr;
  float alpha = 1, beta = 0;

  // Whether the shapes agree, and cuBLASLt has this combination of types.
  cublasStatus_t validate() const;

  // Fails unless every matrix lies in device memory, at a multiple of `alignment` bytes.
  void require_memory(size_t alignment) const;

  void compute() const;
};

}  // namespace emulator
