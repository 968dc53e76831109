#include "kernels/activation.hpp"
#include "kernels/cuda/launch.cuh"
#include "kernels/cuda/philox.cuh"

namespace fillnet {
namespace cuda {

// One quad of bf16 is too few bytes in flight, and uses only a quarter of a Philox call. So a warp
// takes 128 quads in four rounds, in each of which its lanes are side by side in memory.
constexpr int kRounds = 4;

// The warp's 128 words lie four to a lane. Returns the one for this lane's quad in this round.
__device__ uint32_t word_for_round(const Four<uint32_t>& words, int round, int lane) {
  uint32_t mine = 0;
  for (int i = 0; i < 4; ++i) {
    const uint32_t word = __shfl_sync(~0u, words[i], (round * kWarp + lane) / 4);
    if (i == lane % 4) mine = word;
  }
  return mine;
}

template <class T>
__global__ void activate(Activate k) {
  const auto member = static_cast<int>(blockIdx.y);
  const auto lane = static_cast<int>(threadIdx.x % kWarp);
  const unsigned first_quad = (blockIdx.x * kBlock + threadIdx.x - lane) * kRounds;
  const size_t quads = k.values.member_size() / 4;
  if (first_quad >= quads) return;  // the whole warp, as the shuffles need
  T* const values = k.values.as<T>().member(member) + 4 * size_t{first_quad + lane};
  const auto inside = [&](int round) { return first_quad + round * kWarp + lane < quads; };

  decltype(load_packed(values)) z[kRounds] = {};
  FILLNET_UNROLL
  for (int round = 0; round < kRounds; ++round) {
    if (inside(round)) z[round] = load_packed(values + 4 * round * kWarp);
  }
  const bool drops = k.activation.dropout > 0;
  const size_t first_word = k.random.start(quads) + first_quad + size_t{4} * lane;
  const auto words = drops ? random_words(k.random, member, first_word) : Four<uint32_t>{};
  FILLNET_UNROLL
  for (int round = 0; round < kRounds; ++round) {
    const uint32_t bytes = drops ? word_for_round(words, round, lane) : 0;
    if (!inside(round)) continue;
    Quad y = widened(z[round]);
    for (int i = 0; i < 4; ++i)
      y[i] = k.activation.forward(y[i], static_cast<int>((bytes >> (8 * i)) & 255));
    store(k.values, values - k.values.as<T>().data + 4 * round * kWarp, y);
  }
}

__global__ void activate_backward(ActivateBackward k) {
  const Place at = my_quad(k.outputs);
  if (!at.inside) return;
  const Quad outputs = load(k.outputs, at.in_matrix);
  Quad gradients = load(k.gradients, at.in_matrix);
  for (int i = 0; i < 4; ++i) gradients[i] *= k.activation.slope_at_output(outputs[i]);
  store(k.gradients, at.in_matrix, gradients);
}

}  // namespace cuda

void run_on_gpu(const Activate& k, Gpu& gpu) {
  const size_t blocks = divide_up<size_t>(k.values.member_size() / 4, cuda::kRounds * cuda::kBlock);
  cuda::launch(k.values.is_bf16 ? cuda::activate<Bf16> : cuda::activate<float>,
               dim3(blocks, k.values.members), cuda::kBlock, gpu.stream(), k);
}

void run_on_gpu(const ActivateBackward& k, Gpu& gpu) {
  cuda::launch_per_quad(cuda::activate_backward, k.outputs, gpu, k);
}

}  // namespace fillnet
