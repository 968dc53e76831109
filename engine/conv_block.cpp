#include "engine/conv_block.hpp"

#include "kernels/max_pool.hpp"

namespace fillnet {
namespace {

Convolution::Design convolution_of(ConvBlock::Design design) {
  if (design.norm != ConvBlock::Norm::none) design.convolution.has_bias = false;
  return design.convolution;
}

}  // namespace

ConvBlock::ConvBlock(Parameters& parameters, const std::string& name, const Design& design,
                     int max_rows, bool last, float* scratch)
    : stream_(parameters.stream()),
      design_(design),
      convolution_(parameters, name, convolution_of(design), max_rows, scratch) {
  const ImageShape size = design.convolution.output();
  const Shape shape{1, max_rows, size.values()};
  activated_ = {stream_, shape, stream_.uses_bf16() && !last};
  gradient_ = {stream_, shape};
  if (design.takes_tangents && !last) tangent_ = {stream_, shape};
  if (design.pools) {
    pooled_ = {stream_, {1, max_rows, design.output().values()}};
    pooled_gradient_ = {stream_, pooled_};
  }
  if (design.norm == Norm::none) return;
  norm_.emplace(parameters, name,
                ChannelNorm::Design{design.norm == Norm::features ? size.values() : size.channels,
                                    design.norm != Norm::instance, design.activation.leak},
                max_rows);
  convolved_ = {stream_, shape};
  convolved_gradient_ = {stream_, shape};
  if (design.takes_tangents) convolved_tangent_ = {stream_, shape};
}

Operand ConvBlock::forward(Operand input, const Dropout& dropout) {
  if (input.rows > activated_.rows) throw std::logic_error("the batch is larger than max_rows");
  if (input.cols != design_.convolution.input().values() || input.members != 1 ||
      input.is_bf16 != stream_.uses_bf16()) {
    throw std::logic_error("a convolution's input has the wrong size or type");
  }
  rows_ = input.rows;
  applied_ = design_.activation;
  if (!dropout) applied_.dropout = 0;

  const Operand activated = activated_.with_rows(rows_);
  if (norm_) {
    convolution_.forward(input, convolved_.with_rows(rows_));
    norm_->forward(convolved_.with_rows(rows_), activated, dropout.has_value());
  } else {
    convolution_.forward(input, activated);
    if (applied_ != Activation::none())
      stream_.run(Activate{applied_, dropout.value_or(Random{}), activated});
  }
  if (design_.pools) stream_.run(MaxPool{design_.convolution.output(), activated, output()});
  return output();
}

Operand ConvBlock::backward_to_convolution(WeightGradients how, bool add) {
  const Operand activated = activated_.with_rows(rows_);
  const Operand gradient = gradient_.with_rows(rows_);
  if (design_.pools) {
    stream_.run(
        MaxPoolBackward{design_.convolution.output(), activated, output_gradient(), gradient});
  }
  if (applied_ != Activation::none()) stream_.run(ActivateBackward{applied_, activated, gradient});
  if (!norm_) return gradient;
  norm_->backward(gradient, convolved_gradient_.with_rows(rows_), add, how);
  return convolved_gradient_.with_rows(rows_);
}

void ConvBlock::backward(WeightGradients how, Operand input_gradient, bool add_to_input_gradient) {
  convolution_.backward(backward_to_convolution(how, false), input_gradient, add_to_input_gradient,
                        how);
}

// A ReLU's slope gates a tangent just as it gates a gradient.
Operand ConvBlock::pass_tangent(Operand tangent) {
  const Operand gradient = gradient_.with_rows(rows_);
  const Operand output = tangent_.with_rows(rows_);
  if (norm_) {
    const Operand convolved_gradient = convolved_gradient_.with_rows(rows_);
    const Operand convolved_tangent = convolved_tangent_.with_rows(rows_);
    convolution_.pass_tangent(tangent, convolved_gradient, convolved_tangent);
    norm_->pass_tangent(convolved_tangent, gradient, output, convolved_gradient);
  } else {
    convolution_.pass_tangent(tangent, gradient, output);
  }
  if (output) stream_.run(ActivateBackward{applied_, activated_.with_rows(rows_), output});
  return output;
}

// The norm's second-order term waits in convolved_gradient_, and the ordinary gradient joins it.
void ConvBlock::backward_after_tangent(Operand input_gradient) {
  convolution_.backward(backward_to_convolution(add_gradients(), true), input_gradient, false,
                        add_gradients());
}

}  // namespace fillnet
