// A product of n x n matrices uses each number n times. Every rung does the same multiplications,
// and gains by keeping a number nearer to the multiplier between its uses.
#include <cuda_bf16.h>
#include <mma.h>

#include "bench/ladder/ladder.hpp"
#include "bench/ladder/threads.cuh"

namespace fillnet::ladder {
namespace {

__device__ void multiply_one(const Matmul& k, int row, int col) {
  if (row >= k.output.rows || col >= k.output.cols) return;
  float sum = 0;
  for (int i = 0; i < k.a.cols; ++i) sum += get(k.a, row, i) * get(k.b, i, col);
  put(k.output, row, col, sum);
}

// A thread for each element of the output, with x for the row.
// Limit: a warp's lanes read 32 different rows of a, so one load touches 32 cache lines.
__global__ void multiply_naively(Matmul k) { multiply_one(k, my_x(), my_y()); }

void naive(const Matmul& k, Gpu& gpu) {
  launch_threads(multiply_naively, dim3(k.output.rows, k.output.cols, k.output.members),
                 dim3(kWarp, kBlock / kWarp), gpu, k);
}

// Fix: x is the column. The lanes share one element of a, and read 32 neighbours in b.
// Limit: two loads from global memory for each multiplication.
__global__ void multiply_coalesced(Matmul k) { multiply_one(k, my_y(), my_x()); }

void coalesced(const Matmul& k, Gpu& gpu) {
  launch_threads(multiply_coalesced, dim3(k.output.cols, k.output.rows, k.output.members),
                 dim3(kWarp, kBlock / kWarp), gpu, k);
}

// From here on a block owns a square tile of the output, and has kSide x kSide threads.
constexpr int kSide = 16;
static_assert(kSide * kSide == kBlock);

void launch_tiles(void (*kernel)(Matmul), int tile, const Matmul& k, Gpu& gpu) {
  const dim3 grid(divide_up(k.output.cols, tile), divide_up(k.output.rows, tile), k.output.members);
  cuda::launch(kernel, grid, kBlock, gpu.stream(), k);
}

__device__ int my_thread() { return static_cast<int>(threadIdx.x); }
__device__ int first_row(int tile) { return static_cast<int>(blockIdx.y) * tile; }
__device__ int first_col(int tile) { return static_cast<int>(blockIdx.x) * tile; }

// What lies outside a matrix is zero, and adds nothing to the product.
__device__ float get_or_zero(const Operand& matrix, int row, int col) {
  return row < matrix.rows && col < matrix.cols ? get(matrix, row, col) : 0;
}

// The block's threads copy a slab of the matrix to shared memory.
template <int kRows, int kCols>
__device__ void stage(float (&slab)[kRows][kCols], const Operand& matrix, int top, int left) {
  FILLNET_UNROLL
  for (int done = 0; done < kRows * kCols; done += kBlock) {
    const int row = (done + my_thread()) / kCols;
    const int col = (done + my_thread()) % kCols;
    slab[row][col] = get_or_zero(matrix, top + row, left + col);
  }
}

// Each thread keeps kEach x kEach sums, kSide apart so that neighbours read neighbouring banks.
template <int kEach>
__global__ void __launch_bounds__(kBlock) multiply_tiles(Matmul k) {
  constexpr int kTile = kSide * kEach;
  __shared__ float a[kTile][kSide];
  __shared__ float b[kSide][kTile];
  const int y = my_thread() / kSide;
  const int x = my_thread() % kSide;

  float sums[kEach][kEach] = {};
  for (int done = 0; done < k.a.cols; done += kSide) {
    stage(a, k.a, first_row(kTile), done);
    stage(b, k.b, done, first_col(kTile));
    __syncthreads();
    for (int depth = 0; depth < kSide; ++depth) {
      for (int i = 0; i < kEach; ++i) {
        for (int j = 0; j < kEach; ++j) {
          sums[i][j] += a[y + i * kSide][depth] * b[depth][x + j * kSide];
        }
      }
    }
    __syncthreads();  // before the slabs are overwritten
  }
  FILLNET_UNROLL
  for (int i = 0; i < kEach; ++i) {
    FILLNET_UNROLL
    for (int j = 0; j < kEach; ++j) {
      put(k.output, first_row(kTile) + y + i * kSide, first_col(kTile) + x + j * kSide, sums[i][j]);
    }
  }
}

// Fix: a block loads each number once, into shared memory, and 16 of its threads use it there.
// Limit: each multiplication still takes two numbers from memory, if now from shared memory.
void shared_tiles(const Matmul& k, Gpu& gpu) { launch_tiles(multiply_tiles<1>, kSide, k, gpu); }

// Fix: a thread has 8 x 8 sums in registers, so 16 numbers from shared memory feed 64 products.
// Limit: the fp32 units, which have a small part of the tensor cores' speed.
void register_tiles(const Matmul& k, Gpu& gpu) {
  launch_tiles(multiply_tiles<8>, 8 * kSide, k, gpu);
}

// Fix: tensor cores. With one call, a warp multiplies two 16 x 16 fragments of bf16.
// Limit: they stand idle while the block waits for its next slabs.
constexpr int kWmmaTile = 128;

#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 800  // older cards never get bf16 operands
namespace wmma = nvcuda::wmma;

constexpr int kFragment = 16;
constexpr int kDown = 2;  // fragments of one warp; the block's warps stand four by two
constexpr int kAcross = 4;
constexpr int kDepth = 64;

template <class Use, class T, class Layout = void>
using Fragment = wmma::fragment<Use, kFragment, kFragment, kFragment, T, Layout>;
using Sums = Fragment<wmma::accumulator, float>;

template <int kRows, int kCols>
struct alignas(32) Slab {
  static constexpr int kStride = kCols + 8;  // the padding spreads a column over all the banks
  Bf16 values[kRows][kStride];

  // Eight elements at a time, except in a slab that crosses an edge of the matrix.
  __device__ void stage(const Operand& matrix, int top, int left) {
    if (top + kRows > matrix.rows || left + kCols > matrix.cols) {
      for (int i = my_thread(); i < kRows * kCols; i += kBlock) {
        values[i / kCols][i % kCols] = get_or_zero(matrix, top + i / kCols, left + i % kCols);
      }
      return;
    }
    FILLNET_UNROLL
    for (int done = 0; done < kRows * kCols; done += 8 * kBlock) {
      const int i = done + 8 * my_thread();
      const Bf16* const row = matrix.as<Bf16>()[my_member() * matrix.rows + top + i / kCols];
      *reinterpret_cast<uint4*>(&values[i / kCols][i % kCols]) =
          *reinterpret_cast<const uint4*>(row + left + i % kCols);
    }
  }

  template <class Use>
  __device__ auto fragment(int row, int col) const {
    Fragment<Use, __nv_bfloat16, wmma::row_major> loaded;
    wmma::load_matrix_sync(loaded, reinterpret_cast<const __nv_bfloat16*>(&values[row][col]),
                           kStride);
    return loaded;
  }
};

// Which lane holds which sum is not specified, so they find their places by way of shared memory.
__device__ void put_fragment(const Operand& output, int top, int left, const Sums& sums) {
  struct alignas(32) Square {
    float values[kFragment * kFragment];
  };
  __shared__ Square of_warp[kBlock / kWarp];
  float* const square = of_warp[my_thread() / kWarp].values;
  wmma::store_matrix_sync(square, sums, kFragment, wmma::mem_row_major);
  __syncwarp();
  for (int i = my_thread() % kWarp; i < kFragment * kFragment; i += kWarp) {
    put(output, top + i / kFragment, left + i % kFragment, square[i]);
  }
  __syncwarp();
}

__global__ void __launch_bounds__(kBlock) multiply_fragments(Matmul k) {
  __shared__ Slab<kWmmaTile, kDepth> a;
  __shared__ Slab<kDepth, kWmmaTile> b;
  const int warp = my_thread() / kWarp;
  const auto row = [&](int n) { return (warp / 2 * kDown + n / kAcross) * kFragment; };
  const auto col = [&](int n) { return (warp % 2 * kAcross + n % kAcross) * kFragment; };

  Sums sums[kDown * kAcross];
  for (Sums& sum : sums) wmma::fill_fragment(sum, 0.f);
  for (int done = 0; done < k.a.cols; done += kDepth) {
    a.stage(k.a, first_row(kWmmaTile), done);
    b.stage(k.b, done, first_col(kWmmaTile));
    __syncthreads();
    for (int depth = 0; depth < kDepth; depth += kFragment) {
      FILLNET_UNROLL
      for (int first = 0; first < kDown * kAcross; first += kAcross) {
        const auto left = a.fragment<wmma::matrix_a>(row(first), depth);
        FILLNET_UNROLL
        for (int n = first; n < first + kAcross; ++n) {
          wmma::mma_sync(sums[n], left, b.fragment<wmma::matrix_b>(depth, col(n)), sums[n]);
        }
      }
    }
    __syncthreads();
  }
  FILLNET_UNROLL
  for (int n = 0; n < kDown * kAcross; ++n) {
    put_fragment(k.output, first_row(kWmmaTile) + row(n), first_col(kWmmaTile) + col(n), sums[n]);
  }
}
#else
__global__ void multiply_fragments(Matmul) { __trap(); }
#endif

void tensor_cores(const Matmul& k, Gpu& gpu) {
  launch_tiles(multiply_fragments, kWmmaTile, k, gpu);
}

}  // namespace

// The top is kernels/cuda/matmul.cu, which calls cuBLASLt.
// Fix: kernels tuned for each card, which load the next slabs during a product. On Hopper they can
// use instructions that WMMA does not reach.
std::vector<Rung<Matmul>> matmul_rungs() {
  return {{"naive", naive},
          {"coalesced", coalesced},
          {"shared_tiles", shared_tiles},
          {"register_tiles", register_tiles},
          {.technique = "wmma", .run = tensor_cores, .needs_bf16 = true},
          {"cublaslt", run_on_gpu}};
}

}  // namespace fillnet::ladder
