#pragma once

#include "kernels/adam.hpp"
#include "kernels/cuda/quad.cuh"

namespace fillnet::cuda {

// Adam's state for four weights, in registers. Loading is a step of its own so that a kernel can
// start the loads long before it has the gradients.
struct AdamQuad {
  Quad weights, means, squares;

  __device__ static AdamQuad at(const AdamTensor& tensor, size_t index) {
    return {load(tensor.weights.data + index), load(tensor.means + index),
            load(tensor.squares + index)};
  }

  __device__ void update_and_store(const AdamStep& step, const Quad& gradients,
                                   const AdamTensor& tensor, size_t index) {
    for (int i = 0; i < 4; ++i) step.update(gradients[i], weights[i], means[i], squares[i]);
    store(tensor.weights.data + index, weights);
    store(tensor.means + index, means);
    store(tensor.squares + index, squares);
    if (tensor.rounded != nullptr) store_rounded(tensor.rounded + index, weights);
  }
};

}  // namespace fillnet::cuda
