#include <thrust/execution_policy.h>
#include <thrust/sort.h>

#include "kernels/cuda/launch.cuh"
#include "kernels/cuda/philox.cuh"
#include "kernels/shuffle.hpp"

namespace fillnet {
namespace cuda {

struct ShuffleKeys {
  Shuffle shuffle;
  uint64_t* keys;
};

// Above each random word stands the place where its copy of the list starts, so that one sort
// shuffles every copy within itself. The padding, too, stays where it is.
__global__ void shuffle_keys(ShuffleKeys arguments) {
  const Shuffle& k = arguments.shuffle;
  const Place at = my_quad(k.order);
  if (!at.inside) return;
  const Four<uint32_t> words = random_words(k.random, at.member, at.in_member);
  for (int i = 0; i < 4; ++i) {
    const int in_list = (static_cast<int>(at.in_member) + i) % k.list.cols;
    const size_t index = at.in_matrix + i;
    arguments.keys[index] = uint64_t{index - in_list} << 32 | words[i];
    k.order.data[index] = k.list[at.member][in_list];
  }
}

}  // namespace cuda

void run_on_gpu(const Shuffle& k, Gpu& gpu) {
  const size_t count = k.order.size();
  const std::shared_ptr<void> memory = gpu.allocate(count * sizeof(uint64_t));
  auto* const keys = static_cast<uint64_t*>(memory.get());
  cuda::launch_per_quad(cuda::shuffle_keys, k.order, gpu, cuda::ShuffleKeys{k, keys});
  thrust::stable_sort_by_key(thrust::cuda::par.on(gpu.stream()), keys, keys + count, k.order.data);
}

}  // namespace fillnet
