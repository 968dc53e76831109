#include "tests/shim/emulator/product.hpp"

#include <algorithm>
#include <bit>
#include <numeric>
#include <vector>

#include "tests/shim/emulator/emulator.hpp"

namespace emulator {
namespace {

size_t element_bytes(const Layout& layout) { return layout.type == CUDA_R_16BF ? 2 : 4; }

Layout bias_layout(const Product& p) {
  return {p.d.type, p.d.rows, 1, p.d.rows, p.d.batches, p.operation.bias_stride};
}

bool has(const Operation& operation, cublasLtEpilogue_t part) {
  return (operation.epilogue & part) != 0;
}

int64_t index_of(const Layout& layout, int batch, int64_t row, int64_t col) {
  return batch * layout.batch_stride + col * layout.leading + row;
}

float element(const void* data, const Layout& layout, int batch, int64_t row, int64_t col) {
  const int64_t index = index_of(layout, batch, row, col);
  if (layout.type == CUDA_R_16BF) return static_cast<const __nv_bfloat16*>(data)[index];
  return static_cast<const float*>(data)[index];
}

// A matrix's rows, or its columns, one after the other. TF32 keeps ten bits of each mantissa.
std::vector<float> lines_of(const void* data, const Layout& layout, int batch, bool rows,
                            bool tf32) {
  std::vector<float> lines;
  for (int64_t line = 0; line < (rows ? layout.rows : layout.cols); ++line) {
    for (int64_t i = 0; i < (rows ? layout.cols : layout.rows); ++i) {
      const float value = element(data, layout, batch, rows ? line : i, rows ? i : line);
      lines.push_back(
          std::bit_cast<float>(std::bit_cast<uint32_t>(value) & (tf32 ? ~0x1fffu : ~0u)));
    }
  }
  return lines;
}

void require_matrix(const void* data, const Layout& layout, size_t alignment) {
  const int64_t last = index_of(layout, layout.batches - 1, layout.rows - 1, layout.cols - 1);
  require_on_device(data, (last + 1) * element_bytes(layout));
  if (reinterpret_cast<uintptr_t>(data) % alignment != 0) {
    fail("a matrix is less aligned than the heuristic was promised");
  }
}

}  // namespace

cublasStatus_t Product::validate() const {
  for (const Layout& layout : {a, b, c, d}) {
    if (layout.leading < layout.rows || layout.batches != d.batches)
      return CUBLAS_STATUS_INVALID_VALUE;
    if (layout.type != CUDA_R_32F && layout.type != CUDA_R_16BF) return CUBLAS_STATUS_NOT_SUPPORTED;
  }
  const auto size = [](const Layout& layout, cublasOperation_t transpose) {
    return transpose == CUBLAS_OP_N ? std::pair(layout.rows, layout.cols)
                                    : std::pair(layout.cols, layout.rows);
  };
  const auto [m, a_depth] = size(a, operation.transpose_a);
  const auto [b_depth, n] = size(b, operation.transpose_b);
  if (a_depth != b_depth || d.rows != m || d.cols != n || c.rows != m || c.cols != n) {
    return CUBLAS_STATUS_INVALID_VALUE;
  }
  const bool types =
      a.type == b.type && c.type == d.type && (d.type == a.type || d.type == CUDA_R_32F);
  const bool arithmetic =
      operation.compute == CUBLAS_COMPUTE_32F ||
      (operation.compute == CUBLAS_COMPUTE_32F_FAST_TF32 && a.type == CUDA_R_32F);
  const bool epilogue = operation.epilogue == CUBLASLT_EPILOGUE_DEFAULT ||
                        (operation.epilogue & ~CUBLASLT_EPILOGUE_RELU_BIAS) == 0;
  return types && arithmetic && epilogue ? CUBLAS_STATUS_SUCCESS : CUBLAS_STATUS_NOT_SUPPORTED;
}

void Product::require_memory(size_t alignment) const {
  require_matrix(a_data, a, alignment);
  require_matrix(b_data, b, alignment);
  require_matrix(d_data, d, alignment);
  if (beta != 0) require_matrix(c_data, c, alignment);
  if (has(operation, CUBLASLT_EPILOGUE_BIAS)) {
    require_matrix(operation.bias, bias_layout(*this), element_bytes(d));
  }
}

void Product::compute() const {
  const bool tf32 = operation.compute == CUBLAS_COMPUTE_32F_FAST_TF32;
  for (int batch = 0; batch < d.batches; ++batch) {
    const auto rows = lines_of(a_data, a, batch, operation.transpose_a == CUBLAS_OP_N, tf32);
    const auto cols = lines_of(b_data, b, batch, operation.transpose_b != CUBLAS_OP_N, tf32);
    const auto depth = static_cast<int64_t>(rows.size()) / d.rows;
    for (int64_t i = 0; i < d.rows * d.cols; ++i) {
      const int64_t row = i % d.rows;
      const int64_t col = i / d.rows;
      const float* const first = &rows[row * depth];
      float sum = alpha * std::transform_reduce(first, first + depth, &cols[col * depth], 0.f);
      if (beta != 0) sum += beta * element(c_data, c, batch, row, col);
      if (has(operation, CUBLASLT_EPILOGUE_BIAS)) {
        sum += element(operation.bias, bias_layout(*this), batch, row, 0);
      }
      if (has(operation, CUBLASLT_EPILOGUE_RELU)) sum = std::max(sum, 0.f);
      if (d.type == CUDA_R_16BF) {
        static_cast<__nv_bfloat16*>(d_data)[index_of(d, batch, row, col)] = sum;
      } else {
        static_cast<float*>(d_data)[index_of(d, batch, row, col)] = sum;
      }
    }
  }
}

}  // namespace emulator
