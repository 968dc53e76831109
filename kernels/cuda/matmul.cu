// cuBLAS reads matrices by columns, so to it each of ours looks transposed. Since (a b)' = b' a',
// handing it b first and a second yields our row-major product with no copying.
#include <map>
#include <stdexcept>
#include <string>

#include "kernels/cuda/cublas.cuh"
#include "kernels/cuda/gpu.cuh"
#include "kernels/matmul.hpp"

namespace fillnet {

void cuda::check(cublasStatus_t status, const char* function) {
  if (status == CUBLAS_STATUS_SUCCESS) return;
  throw std::runtime_error(std::string(function) +
                           " failed: " + FILLNET_CUBLAS(cublasLtGetStatusString)(status));
}

namespace {

constexpr size_t kWorkspaceBytes = size_t{32} << 20;

Owned<cublasLtMatrixLayout_t> layout_of(const Operand& matrix) {
  cublasLtMatrixLayout_t created = nullptr;
  FILLNET_CUBLAS_CALL(cublasLtMatrixLayoutCreate, &created,
                      matrix.is_bf16 ? CUDA_R_16BF : CUDA_R_32F, matrix.cols, matrix.rows,
                      matrix.stride());
  Owned<cublasLtMatrixLayout_t> layout(created, FILLNET_CUBLAS(cublasLtMatrixLayoutDestroy));
  const auto set = [&](cublasLtMatrixLayoutAttribute_t name, auto value) {
    FILLNET_CUBLAS_CALL(cublasLtMatrixLayoutSetAttribute, created, name, &value, sizeof value);
  };
  set(CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT, int32_t{matrix.members});
  set(CUBLASLT_MATRIX_LAYOUT_STRIDED_BATCH_OFFSET, static_cast<int64_t>(matrix.member_size()));
  return layout;
}

cublasLtEpilogue_t epilogue_of(const Matmul& k) {
  if (k.bias) return k.relu ? CUBLASLT_EPILOGUE_RELU_BIAS : CUBLASLT_EPILOGUE_BIAS;
  return k.relu ? CUBLASLT_EPILOGUE_RELU : CUBLASLT_EPILOGUE_DEFAULT;
}

// The descriptors and the algorithm for one shape of product.
class Plan {
 public:
  Plan(const Matmul& k, Precision precision, cublasLtHandle_t handle)
      : a_(layout_of(k.a)), b_(layout_of(k.b)), output_(layout_of(k.output)) {
    const bool tf32 = precision == Precision::tf32 && !k.a.is_bf16;
    cublasLtMatmulDesc_t created = nullptr;
    FILLNET_CUBLAS_CALL(cublasLtMatmulDescCreate, &created,
                        tf32 ? CUBLAS_COMPUTE_32F_FAST_TF32 : CUBLAS_COMPUTE_32F, CUDA_R_32F);
    operation_ = {created, FILLNET_CUBLAS(cublasLtMatmulDescDestroy)};
    set(CUBLASLT_MATMUL_DESC_TRANSA, k.transpose_b ? CUBLAS_OP_T : CUBLAS_OP_N);
    set(CUBLASLT_MATMUL_DESC_TRANSB, k.transpose_a ? CUBLAS_OP_T : CUBLAS_OP_N);
    set(CUBLASLT_MATMUL_DESC_EPILOGUE, epilogue_of(k));
    if (k.bias) {
      set(CUBLASLT_MATMUL_DESC_BIAS_POINTER, k.bias.data);
      set(CUBLASLT_MATMUL_DESC_BIAS_BATCH_STRIDE, static_cast<int64_t>(k.bias.member_size()));
    }
    choose_algorithm(handle);
  }

  void run(const Matmul& k, cublasLtHandle_t handle, void* workspace, cudaStream_t stream) {
    if (k.bias) set(CUBLASLT_MATMUL_DESC_BIAS_POINTER, k.bias.data);
    const float alpha = 1;
    const float beta = k.add_to_output ? 1 : 0;
    FILLNET_CUBLAS_CALL(cublasLtMatmul, handle, operation_.get(), &alpha, k.b.data, b_.get(),
                        k.a.data, a_.get(), &beta, k.output.data, output_.get(), k.output.data,
                        output_.get(), &chosen_.algo, workspace, kWorkspaceBytes, stream);
  }

 private:
  template <class T>
  void set(cublasLtMatmulDescAttributes_t name, T value) {
    FILLNET_CUBLAS_CALL(cublasLtMatmulDescSetAttribute, operation_.get(), name, &value, sizeof(T));
  }

  // The heuristic's first choice. Timing the candidates could pick another one on another run, and
  // the same seed would no longer give the same bytes.
  void choose_algorithm(cublasLtHandle_t handle) {
    cublasLtMatmulPreference_t created = nullptr;
    FILLNET_CUBLAS_CALL(cublasLtMatmulPreferenceCreate, &created);
    const Owned<cublasLtMatmulPreference_t> owner(created,
                                                  FILLNET_CUBLAS(cublasLtMatmulPreferenceDestroy));
    const auto prefer = [&](cublasLtMatmulPreferenceAttributes_t name, auto value) {
      FILLNET_CUBLAS_CALL(cublasLtMatmulPreferenceSetAttribute, created, name, &value,
                          sizeof value);
    };
    prefer(CUBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES, uint64_t{kWorkspaceBytes});
    prefer(CUBLASLT_MATMUL_PREF_REDUCTION_SCHEME_MASK,
           uint32_t{CUBLASLT_REDUCTION_SCHEME_COMPUTE_TYPE});  // partial sums stay in fp32
    for (const auto alignment :
         {CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_A_BYTES, CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_B_BYTES,
          CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_C_BYTES, CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_D_BYTES}) {
      prefer(alignment, uint32_t{16});
    }
    int found = 0;
    FILLNET_CUBLAS_CALL(cublasLtMatmulAlgoGetHeuristic, handle, operation_.get(), b_.get(),
                        a_.get(), output_.get(), output_.get(), created, 1, &chosen_, &found);
    if (found == 0) throw std::runtime_error("cuBLASLt has no algorithm for a matrix product");
  }

  Owned<cublasLtMatrixLayout_t> a_, b_, output_;
  Owned<cublasLtMatmulDesc_t> operation_;
  cublasLtMatmulHeuristicResult_t chosen_{};
};

}  // namespace

class Blas {
 public:
  explicit Blas(Gpu& gpu) : workspace_(gpu.allocate(kWorkspaceBytes)) {
    cublasLtHandle_t created = nullptr;
    FILLNET_CUBLAS_CALL(cublasLtCreate, &created);
    handle_ = {created, FILLNET_CUBLAS(cublasLtDestroy)};
  }

  void multiply(const Matmul& k, Gpu& gpu) {
    const Problem problem{k.output.members, k.output.rows, k.output.cols, k.depth(),
                          k.transpose_a,    k.transpose_b, k.a.is_bf16,   k.output.is_bf16,
                          k.add_to_output,  epilogue_of(k)};
    Plan& plan = plans_.try_emplace(problem, k, gpu.precision(), handle_.get()).first->second;
    plan.run(k, handle_.get(), workspace_.get(), gpu.stream());
  }

 private:
  using Problem = std::tuple<int, int, int, int, bool, bool, bool, bool, bool, cublasLtEpilogue_t>;

  std::shared_ptr<void> workspace_;
  Owned<cublasLtHandle_t> handle_;
  std::map<Problem, Plan> plans_;
};

void run_on_gpu(const Matmul& k, Gpu& gpu) {
  if (!gpu.blas) gpu.blas = std::make_shared<Blas>(gpu);
  gpu.blas->multiply(k, gpu);
}

}  // namespace fillnet
