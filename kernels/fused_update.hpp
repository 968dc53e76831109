// A layer's weight and bias gradients, with Adam applied to each tile as soon as it is computed.
//
//   dW = inputs' gradients        dbias = the column sums of gradients
//
// dW never travels to memory and back: 26 bytes per weight in place of 34. The layer must compute
// dX first, because that reads the old weights. Nothing later in the backward pass needs the new
// ones, so on a GPU this kernel runs beside the main sequence, until Backend::join.
#pragma once

#include "kernels/adam.hpp"

namespace fillnet {

// The tensors' own `gradients` are scratch space.
struct FusedUpdate {
  Operand inputs;     // batch x in
  Operand gradients;  // batch x out
  AdamSettings settings;
  const uint32_t* steps = nullptr;
  AdamTensor weights;  // in x out
  AdamTensor bias;     // 1 x out
};

void run_on_cpu(const FusedUpdate&, Share);
void run_on_gpu(const FusedUpdate&, Gpu&);

}  // namespace fillnet
