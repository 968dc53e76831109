#include "engine/convolution.hpp"

#include <algorithm>

#include "engine/gradient_use.hpp"
#include "kernels/fill.hpp"
#include "kernels/pixel_sums.hpp"

namespace fillnet {
namespace {

int inputs_of_a_unit(const Convolution::Design& design) {
  const Windows& w = design.windows;
  if (!design.transposed) return w.patch().values();
  return std::min(divide_up(w.height, w.stride), w.coarse.height) *
         std::min(divide_up(w.width, w.stride), w.coarse.width) * w.coarse.channels;
}

}  // namespace

Convolution::Convolution(Parameters& parameters, const std::string& name, const Design& design,
                         int max_rows, float* scratch)
    : parameters_(parameters), design_(design), scratch_(scratch) {
  const Windows& windows = design.windows;
  if (windows.coarse.pixels() > 1 && windows.coarse.channels % kChannelMultiple != 0) {
    throw std::logic_error("a convolution's coarse channels must be a multiple of 16");
  }
  const float bound =
      design.initial_scale / std::sqrt(static_cast<float>(inputs_of_a_unit(design)));
  const auto initial = Distribution::uniform(-bound, bound);
  weights_ = parameters.declare(name + ".weights", windows.patch().values(),
                                windows.coarse.channels, initial);
  if (!design.has_bias) return;
  bias_ = parameters.declare(name + ".bias", 1, design.output().channels, initial);
  sums_ = {parameters.stream(), {1, max_rows, design.output().channels}};
  unused_ = {parameters.stream(), sums_};
}

void Convolution::convolve(Operand input, Operand output, bool biased) {
  const Operand weights = parameters_.operand(weights_);
  Matrix<float> bias;
  Operand typed_bias;
  if (biased && bias_) {
    bias = parameters_.values(*bias_);
    typed_bias = output.is_bf16 ? parameters_.operand(*bias_) : bias;
  }
  Stream& stream = parameters_.stream();
  if (design_.transposed) {
    stream.run(ConvolveBack{design_.windows, input, weights, bias, false, output, scratch_});
  } else {
    stream.run(Convolve{design_.windows, input, weights, typed_bias, output, scratch_});
  }
}

void Convolution::weight_gradients(Operand input, Operand gradient, bool add) {
  parameters_.stream().run(ConvolveWeights{.windows = design_.windows,
                                           .fine = design_.transposed ? gradient : input,
                                           .coarse = design_.transposed ? input : gradient,
                                           .add_to_gradients = add,
                                           .gradients = parameters_.gradients(weights_),
                                           .scratch = scratch_});
}

void Convolution::forward(Operand input, Operand output) {
  input_ = input;
  convolve(input, output, true);
}

void Convolution::backward(Operand gradient, Operand input_gradient, bool add_to_input_gradient,
                           WeightGradients how) {
  Stream& stream = parameters_.stream();
  const Operand weights = parameters_.operand(weights_);
  if (input_gradient && design_.transposed) {
    if (add_to_input_gradient) throw std::logic_error("a transposed convolution cannot add to dX");
    stream.run(Convolve{design_.windows, gradient, weights, {}, input_gradient, scratch_});
  } else if (input_gradient) {
    stream.run(ConvolveBack{
        design_.windows, gradient, weights, {}, add_to_input_gradient, input_gradient, scratch_});
  }

  if (skips(how)) return;
  weight_gradients(input_, gradient, adds(how));
  finish_gradient(parameters_, weights_, how);
  if (!bias_) return;
  const Matrix<float> sums = sums_.with_rows(gradient.rows);
  stream.run(PixelSums{gradient, gradient, sums, unused_.with_rows(gradient.rows)});
  gradient_from_rows(parameters_, *bias_, sums, how);
}

void Convolution::pass_tangent(Operand tangent, Operand gradient, Operand output) {
  if (output) convolve(tangent, output, false);
  weight_gradients(tangent, gradient, false);
  if (!bias_) return;
  parameters_.stream().run(
      FillRandom{Distribution::constant(0), {}, parameters_.gradients(*bias_)});
}

}  // namespace fillnet
