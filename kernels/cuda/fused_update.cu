// A block owns a 64 x 64 tile of the weights. It walks down the batch 64 rows at a time, copying
// slabs of the inputs and the gradients to shared memory, where the tensor cores multiply them. The
// finished tile of dW then passes through shared memory to the threads that apply Adam.
#include <mma.h>

#include "kernels/column_sums.hpp"
#include "kernels/cuda/adam.cuh"
#include "kernels/cuda/launch.cuh"
#include "kernels/fused_update.hpp"
#include "kernels/matmul.hpp"

namespace fillnet {
namespace cuda {

constexpr int kTile = 64;
constexpr int kFragment = 16;
constexpr int kFragmentsAcross = kTile / kFragment;
constexpr int kThreads = kFragmentsAcross * kFragmentsAcross * kWarp;  // a warp for each fragment
constexpr int kSlabStride = kTile + 8;  // the padding spreads a column over all the banks
constexpr int kTileStride = kTile + 4;

// Each thread applies Adam to the same four columns in every 32nd row of the tile.
constexpr int kQuadsAcross = kTile / 4;
constexpr int kRowsAtOnce = kThreads / kQuadsAcross;
constexpr int kQuadsPerThread = kTile / kRowsAtOnce;

using Slab = Bf16[kTile][kSlabStride];
using Tile = float[kTile][kTileStride];

struct alignas(32) Slabs {
  Slab inputs, gradients;
};

union SharedTile {
  Slabs slabs;
  Tile weight_gradients;
};

// A thread's part of a slab on its way to shared memory: eight columns of one row.
struct SlabPart {
  uint4 values;

  __device__ static int row() { return static_cast<int>(threadIdx.x / 8); }
  __device__ static int col() { return static_cast<int>(threadIdx.x % 8 * 8); }

  // What lies outside the matrix is zero, and adds nothing to the product.
  __device__ void fetch(const Operand& matrix, int first_row, int first_col) {
    const bool inside = first_row + row() < matrix.rows && first_col + col() < matrix.stride();
    const int source = static_cast<int>(blockIdx.z) * matrix.rows + first_row + row();
    values = inside ? *reinterpret_cast<const uint4*>(matrix.as<Bf16>()[source] + first_col + col())
                    : uint4{};
  }

  __device__ void put(Slab& slab) const { *reinterpret_cast<uint4*>(&slab[row()][col()]) = values; }
};

// The running sums of one warp: a 16 x 16 fragment of the tile.
struct WarpTile {
#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 800  // older cards never get bf16 operands
  template <class Use, class T, class Layout = void>
  using Fragment = nvcuda::wmma::fragment<Use, kFragment, kFragment, kFragment, T, Layout>;

  Fragment<nvcuda::wmma::accumulator, float> sums;

  __device__ static unsigned row() { return threadIdx.x / kWarp / kFragmentsAcross * kFragment; }
  __device__ static unsigned col() { return threadIdx.x / kWarp % kFragmentsAcross * kFragment; }

  __device__ WarpTile() { nvcuda::wmma::fill_fragment(sums, 0.f); }

  __device__ void add_product(const Slabs& slabs) {
    namespace wmma = nvcuda::wmma;
    const auto typed = [](const Bf16& first) {
      return reinterpret_cast<const __nv_bfloat16*>(&first);
    };
    Fragment<wmma::matrix_a, __nv_bfloat16, wmma::col_major> inputs;  // so, transposed
    Fragment<wmma::matrix_b, __nv_bfloat16, wmma::row_major> gradients;
    for (int depth = 0; depth < kTile; depth += kFragment) {
      wmma::load_matrix_sync(inputs, typed(slabs.inputs[depth][row()]), kSlabStride);
      wmma::load_matrix_sync(gradients, typed(slabs.gradients[depth][col()]), kSlabStride);
      wmma::mma_sync(sums, inputs, gradients, sums);
    }
  }

  __device__ void put(Tile& tile) const {
    nvcuda::wmma::store_matrix_sync(&tile[row()][col()], sums, kTileStride,
                                    nvcuda::wmma::mem_row_major);
  }
#else
  __device__ void add_product(const Slabs&) { __trap(); }
  __device__ void put(Tile&) const {}
#endif
};

__device__ void update_bias(const FusedUpdate& k, const AdamStep& step, int col, float gradient) {
  const size_t index = blockIdx.z * k.bias.weights.member_size() + col;
  step.update(gradient, k.bias.weights.data[index], k.bias.means[index], k.bias.squares[index]);
  if (k.bias.rounded != nullptr) k.bias.rounded[index] = k.bias.weights.data[index];
}

// With two blocks on a multiprocessor, one loads while the other computes. That leaves a thread 64
// registers, which is enough only on Hopper.
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ == 900
constexpr int kBlocksAtOnce = 2;
#else
constexpr int kBlocksAtOnce = 1;
#endif

__global__ void __launch_bounds__(kThreads, kBlocksAtOnce) fused_update(FusedUpdate k) {
  __shared__ SharedTile shared;
  __shared__ AdamStep step;
  const Shape shape = k.weights.weights;
  const int thread = static_cast<int>(threadIdx.x);
  const int first_row = static_cast<int>(blockIdx.y) * kTile;
  const int first_col = static_cast<int>(blockIdx.x) * kTile;

  SlabPart inputs;
  SlabPart gradients;
  inputs.fetch(k.inputs, 0, first_row);
  gradients.fetch(k.gradients, 0, first_col);

  // Adam's state is most of the traffic. Asked for now, it arrives during the product.
  const int col = thread % kQuadsAcross * 4;
  const auto row = [&](int i) { return thread / kQuadsAcross + i * kRowsAtOnce; };
  const auto inside = [&](int i) {
    return first_row + row(i) < shape.rows && first_col + col < shape.cols;
  };
  const size_t first =
      (size_t{blockIdx.z} * shape.rows + first_row + row(0)) * shape.stride() + first_col + col;
  const auto index = [&](int i) {
    return first + static_cast<unsigned>(i * kRowsAtOnce * shape.stride());
  };
  AdamQuad state[kQuadsPerThread];
#pragma unroll
  for (int i = 0; i < kQuadsPerThread; ++i) {
    if (inside(i)) state[i] = AdamQuad::at(k.weights, index(i));
  }

  if (thread == 0) step = k.settings.after(k.steps[blockIdx.z]);

  // The top row of blocks sees every gradient once, so it takes the bias too.
  const bool owns_bias = first_row == 0 && thread < kTile && first_col + thread < shape.cols;
  float bias_gradient = 0;
  WarpTile tile;
  for (int done = 0; done < k.inputs.rows; done += kTile) {
    inputs.put(shared.slabs.inputs);
    gradients.put(shared.slabs.gradients);
    __syncthreads();
    inputs.fetch(k.inputs, done + kTile, first_row);
    gradients.fetch(k.gradients, done + kTile, first_col);
    tile.add_product(shared.slabs);
    if (owns_bias) {
#pragma unroll 8
      for (const auto& sample : shared.slabs.gradients) bias_gradient += sample[thread];
    }
    __syncthreads();
  }
  tile.put(shared.weight_gradients);
  __syncthreads();

#pragma unroll
  for (int i = 0; i < kQuadsPerThread; ++i) {
    if (!inside(i)) continue;
    state[i].update_and_store(step, load(&shared.weight_gradients[row(i)][col]), k.weights,
                              index(i));
  }
  if (owns_bias) update_bias(k, step, first_col + thread, bias_gradient);
}

}  // namespace cuda

void run_on_gpu(const FusedUpdate& k, Gpu& gpu) {
  const Shape shape = k.weights.weights;

  // On a large layer with a large batch the product outweighs the traffic, and cuBLASLt's is
  // faster.
  const bool product_dominates = k.inputs.rows > 128 && shape.size() >= (1 << 20);
  if (k.inputs.is_bf16 && !product_dominates) {
    const dim3 grid(divide_up(shape.cols, cuda::kTile), divide_up(shape.rows, cuda::kTile),
                    shape.members);
    return cuda::launch(cuda::fused_update, grid, cuda::kThreads, gpu.side_stream(), k);
  }

  // Those, and precisions other than bf16, go by way of memory.
  const Matrix<float> weight_gradients{shape, k.weights.gradients};
  run_on_gpu(
      Matmul{.a = k.inputs, .transpose_a = true, .b = k.gradients, .output = weight_gradients},
      gpu);
  run_on_gpu(ColumnSums{.input = k.gradients, .sums = {k.bias.weights.shape(), k.bias.gradients}},
             gpu);
  run_on_gpu(AdamUpdate{k.settings, k.steps, k.weights}, gpu);
  run_on_gpu(AdamUpdate{k.settings, k.steps, k.bias}, gpu);
}

}  // namespace fillnet
