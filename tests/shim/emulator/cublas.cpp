// The cuBLASLt functions that the back end looks up. An attribute that the emulator does not know
// is refused, never ignored.
#include "kernels/cuda/cublas.cuh"

#include <algorithm>
#include <cstring>
#include <map>
#include <stdexcept>
#include <string>

#include "tests/shim/emulator/emulator.hpp"
#include "tests/shim/emulator/product.hpp"

namespace emulator {
namespace {

// It is also what the chosen "algorithm" holds, so that a product can be held to these promises.
struct Preference {
  uint64_t workspace_bytes = 0;
  uint32_t reduction_schemes = CUBLASLT_REDUCTION_SCHEME_MASK;
  uint32_t alignments[4] = {256, 256, 256, 256};
};
static_assert(sizeof(Preference) <= sizeof(cublasLtMatmulAlgo_t));

struct Library {};

template <class T, class Handle>
T& behind(Handle handle) {
  return *reinterpret_cast<T*>(handle);
}

template <class T, class Handle>
cublasStatus_t create(Handle* handle, const T& value) {
  *handle = reinterpret_cast<Handle>(new T(value));
  return CUBLAS_STATUS_SUCCESS;
}

template <class T, class Handle>
cublasStatus_t release(Handle handle) {
  delete &behind<T>(handle);
  return CUBLAS_STATUS_SUCCESS;
}

template <class T>
cublasStatus_t assign(T& attribute, const void* value, size_t bytes) {
  if (bytes != sizeof(T)) return CUBLAS_STATUS_INVALID_VALUE;
  std::memcpy(&attribute, value, bytes);
  return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t set_layout(cublasLtMatrixLayout_t handle, cublasLtMatrixLayoutAttribute_t name,
                          const void* value, size_t bytes) {
  auto& layout = behind<Layout>(handle);
  switch (name) {
    case CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT: return assign(layout.batches, value, bytes);
    case CUBLASLT_MATRIX_LAYOUT_STRIDED_BATCH_OFFSET:
      return assign(layout.batch_stride, value, bytes);
    default: return CUBLAS_STATUS_NOT_SUPPORTED;
  }
}

cublasStatus_t set_operation(cublasLtMatmulDesc_t handle, cublasLtMatmulDescAttributes_t name,
                             const void* value, size_t bytes) {
  auto& operation = behind<Operation>(handle);
  switch (name) {
    case CUBLASLT_MATMUL_DESC_TRANSA: return assign(operation.transpose_a, value, bytes);
    case CUBLASLT_MATMUL_DESC_TRANSB: return assign(operation.transpose_b, value, bytes);
    case CUBLASLT_MATMUL_DESC_EPILOGUE: return assign(operation.epilogue, value, bytes);
    case CUBLASLT_MATMUL_DESC_BIAS_POINTER: return assign(operation.bias, value, bytes);
    case CUBLASLT_MATMUL_DESC_BIAS_BATCH_STRIDE: return assign(operation.bias_stride, value, bytes);
    default: return CUBLAS_STATUS_NOT_SUPPORTED;
  }
}

cublasStatus_t set_preference(cublasLtMatmulPreference_t handle,
                              cublasLtMatmulPreferenceAttributes_t name, const void* value,
                              size_t bytes) {
  auto& [workspace, reductions, alignments] = behind<Preference>(handle);
  switch (name) {
    case CUBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES: return assign(workspace, value, bytes);
    case CUBLASLT_MATMUL_PREF_REDUCTION_SCHEME_MASK: return assign(reductions, value, bytes);
    case CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_A_BYTES: return assign(alignments[0], value, bytes);
    case CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_B_BYTES: return assign(alignments[1], value, bytes);
    case CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_C_BYTES: return assign(alignments[2], value, bytes);
    case CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_D_BYTES: return assign(alignments[3], value, bytes);
    default: return CUBLAS_STATUS_NOT_SUPPORTED;
  }
}

Product product_of(cublasLtMatmulDesc_t operation, cublasLtMatrixLayout_t a,
                   cublasLtMatrixLayout_t b, cublasLtMatrixLayout_t c, cublasLtMatrixLayout_t d) {
  return {behind<Operation>(operation), behind<Layout>(a), behind<Layout>(b), behind<Layout>(c),
          behind<Layout>(d)};
}

cublasStatus_t heuristic(cublasLtHandle_t, cublasLtMatmulDesc_t operation, cublasLtMatrixLayout_t a,
                         cublasLtMatrixLayout_t b, cublasLtMatrixLayout_t c,
                         cublasLtMatrixLayout_t d, cublasLtMatmulPreference_t preference, int,
                         cublasLtMatmulHeuristicResult_t* results, int* found) {
  const cublasStatus_t status = product_of(operation, a, b, c, d).validate();
  *found = status == CUBLAS_STATUS_SUCCESS ? 1 : 0;
  *results = {.workspaceSize = behind<Preference>(preference).workspace_bytes, .state = status};
  std::memcpy(&results->algo, preference, sizeof(Preference));
  return status;
}

cublasStatus_t matmul(cublasLtHandle_t, cublasLtMatmulDesc_t operation, const void* alpha,
                      const void* a_data, cublasLtMatrixLayout_t a, const void* b_data,
                      cublasLtMatrixLayout_t b, const void* beta, const void* c_data,
                      cublasLtMatrixLayout_t c, void* d_data, cublasLtMatrixLayout_t d,
                      const cublasLtMatmulAlgo_t* algorithm, void* workspace,
                      size_t workspace_bytes, cudaStream_t stream) {
  Product product = product_of(operation, a, b, c, d);
  if (product.validate() != CUBLAS_STATUS_SUCCESS) return product.validate();
  product.alpha = *static_cast<const float*>(alpha);
  product.beta = *static_cast<const float*>(beta);
  product.a_data = a_data;
  product.b_data = b_data;
  product.c_data = c_data;
  product.d_data = d_data;

  Preference promised;
  std::memcpy(static_cast<void*>(&promised), algorithm, sizeof promised);
  if (workspace_bytes < promised.workspace_bytes) return CUBLAS_STATUS_INVALID_VALUE;
  if (workspace_bytes > 0) require_on_device(workspace, workspace_bytes);
  enqueue(stream, [product, alignment = std::ranges::max(promised.alignments)] {
    product.require_memory(alignment);
    with_device_memory([&] { product.compute(); });
  });
  return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t create_layout(cublasLtMatrixLayout_t* handle, cudaDataType type, uint64_t rows,
                             uint64_t cols, int64_t leading) {
  return create(handle,
                Layout{type, static_cast<int64_t>(rows), static_cast<int64_t>(cols), leading});
}

cublasStatus_t create_operation(cublasLtMatmulDesc_t* handle, cublasComputeType_t compute,
                                cudaDataType scale) {
  return scale == CUDA_R_32F ? create(handle, Operation{compute}) : CUBLAS_STATUS_NOT_SUPPORTED;
}

const char* status_text(cublasStatus_t status) {
  return status == CUBLAS_STATUS_NOT_SUPPORTED ? "not supported" : "invalid value";
}

// The cast checks each function against its declaration in cublasLt.h.
#define ENTRY(name, ...) \
  { #name, reinterpret_cast < void*>(static_cast <decltype(&(name))>(__VA_ARGS__)) }

const std::map<std::string, void*> kFunctions{
    ENTRY(cublasLtCreate, [](auto* handle) { return create(handle, Library{}); }),
    ENTRY(cublasLtDestroy, release<Library>),
    ENTRY(cublasLtGetStatusString, status_text),
    ENTRY(cublasLtMatrixLayoutCreate, create_layout),
    ENTRY(cublasLtMatrixLayoutSetAttribute, set_layout),
    ENTRY(cublasLtMatrixLayoutDestroy, release<Layout>),
    ENTRY(cublasLtMatmulDescCreate, create_operation),
    ENTRY(cublasLtMatmulDescSetAttribute, set_operation),
    ENTRY(cublasLtMatmulDescDestroy, release<Operation>),
    ENTRY(cublasLtMatmulPreferenceCreate,
          [](auto* handle) { return create(handle, Preference{}); }),
    ENTRY(cublasLtMatmulPreferenceSetAttribute, set_preference),
    ENTRY(cublasLtMatmulPreferenceDestroy, release<Preference>),
    ENTRY(cublasLtMatmulAlgoGetHeuristic, heuristic),
    ENTRY(cublasLtMatmul, matmul),
};

}  // namespace
}  // namespace emulator

void* fillnet::cuda::find_cublas_function(const char* name) {
  const auto found = emulator::kFunctions.find(name);
  if (found != emulator::kFunctions.end()) return found->second;
  throw std::runtime_error(std::string("the emulator has no function ") + name);
}
