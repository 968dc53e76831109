#include "engine/dense.hpp"

#include "kernels/column_sums.hpp"
#include "kernels/fill.hpp"
#include "kernels/fused_update.hpp"
#include "kernels/matmul.hpp"

namespace fillnet {

Dense::Dense(Parameters& parameters, const std::string& name, const Design& design)
    : parameters_(parameters), design_(design) {
  const float bound = design.initial_scale / std::sqrt(static_cast<float>(design.inputs));
  const auto initial = Distribution::uniform(-bound, bound);
  weights_ = parameters.declare(name + ".weights", design.inputs, design.outputs, initial);
  bias_ = parameters.declare(name + ".bias", 1, design.outputs, initial);
}

void Dense::forward(Operand input, Operand output, const Dropout& dropout) {
  Stream& stream = parameters_.stream();
  input_ = input;
  output_ = output;
  applied_ = design_.activation;
  if (!dropout) applied_.dropout = 0;

  const bool plain_relu = applied_ == Activation::relu();  // which the product can apply itself
  stream.run(Matmul{.a = input,
                    .b = parameters_.operand(weights_),
                    .bias = output.is_bf16 ? parameters_.operand(bias_) : parameters_.values(bias_),
                    .add_to_output = design_.adds_to_output,
                    .relu = plain_relu,
                    .output = output});
  if (plain_relu || applied_ == Activation::none()) return;
  stream.run(Activate{applied_, dropout.value_or(Random{}).fork(weights_), output});
}

void Dense::backward(Operand gradient, Operand input_gradient, WeightGradients weight_gradients) {
  Stream& stream = parameters_.stream();
  if (applied_ != Activation::none()) stream.run(ActivateBackward{applied_, output_, gradient});
  if (input_gradient) {
    stream.run(Matmul{.a = gradient,
                      .b = parameters_.operand(weights_),
                      .transpose_b = true,
                      .output = input_gradient});
  }

  using Use = WeightGradients::Use;
  const auto [use, adam] = weight_gradients;
  if (use == Use::apply) {
    stream.run(FusedUpdate{.inputs = input_,
                           .gradients = gradient,
                           .settings = adam->settings(),
                           .steps = adam->steps(),
                           .weights = adam->tensor(weights_),
                           .bias = adam->tensor(bias_)});
  } else if (use != Use::skip) {
    stream.run(Matmul{.a = input_,
                      .transpose_a = true,
                      .b = gradient,
                      .add_to_output = use == Use::add,
                      .output = parameters_.gradients(weights_)});
    stream.run(ColumnSums{
        .input = gradient, .add_to_sums = use == Use::add, .sums = parameters_.gradients(bias_)});
  }
}

void Dense::backward_from_slope(Operand tangent, Operand gradient) {
  if (applied_.is_sigmoid) throw std::logic_error("a sigmoid's slope has a gradient of its own");
  Stream& stream = parameters_.stream();
  stream.run(Matmul{
      .a = tangent, .transpose_a = true, .b = gradient, .output = parameters_.gradients(weights_)});
  stream.run(FillRandom{Distribution::constant(0), {}, parameters_.gradients(bias_)});
  stream.run(Matmul{.a = tangent, .b = parameters_.operand(weights_), .output = gradient});
  if (applied_ != Activation::none()) stream.run(ActivateBackward{applied_, output_, gradient});
}

}  // namespace fillnet
