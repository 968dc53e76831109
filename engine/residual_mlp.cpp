#include "engine/residual_mlp.hpp"

#include <fmt/format.h>

#include "kernels/layer_norm.hpp"

namespace fillnet {

ResidualMlp::Norm::Norm(Stream& stream, Shape shape)
    : output(stream, shape),
      inverse_spreads(stream, {1, 1, shape.all_rows()}),
      input_gradient(stream, shape) {}

ResidualMlp::ResidualMlp(Stream& stream, const std::string& name, const Design& design,
                         Random random)
    : stream_(stream),
      parameters_(stream, name, design.members),
      first_(parameters_, "first", {design.inputs, design.width}),
      // Outputs start near zero, where a head gives its plainest answer.
      last_(parameters_, "last",
            {.inputs = design.width, .outputs = design.outputs, .initial_scale = 0.05f}),
      h_(stream, {design.members, design.rows, design.width}),
      h_gradient_(stream, h_),
      output_(stream, {design.members, design.rows, design.outputs}),
      last_norm_(stream, h_),
      norm_gradient_(stream, h_),
      output_gradient_(stream, output_) {
  const Shape inner{design.members, design.rows, design.block_width};
  for (int i = 0; i < design.blocks; ++i) {
    blocks_.push_back(
        {Norm(stream, h_),
         Dense(parameters_, fmt::format("{}.up", i),
               {design.width, inner.cols, Activation::relu(design.dropout)}),
         Dense(parameters_, fmt::format("{}.down", i),
               {.inputs = inner.cols, .outputs = design.width, .adds_to_output = true}),
         OperandBuffer(stream, inner), OperandBuffer(stream, inner)});
  }
  parameters_.allocate(random);
}

Operand ResidualMlp::normalise(const Norm& norm) {
  stream_.run(LayerNorm{h_, norm.output, norm.inverse_spreads.data});
  return norm.output;
}

Operand ResidualMlp::normalise_backward(const Norm& norm, bool add) {
  stream_.run(LayerNormBackward{.output = norm.output,
                                .output_gradient = norm_gradient_,
                                .inverse_spreads = norm.inverse_spreads.data,
                                .add_to_gradient = add,
                                .gradient = h_gradient_,
                                .rounded = norm.input_gradient});
  return norm.input_gradient;
}

Matrix<float> ResidualMlp::forward(Operand input, const Dropout& dropout) {
  first_.forward(input, h_);
  for (Block& block : blocks_) {
    block.up.forward(normalise(block.norm), block.inner, dropout);
    block.down.forward(block.inner, h_);
  }
  last_.forward(normalise(last_norm_), output_);
  return output_;
}

void ResidualMlp::backward(WeightGradients weight_gradients) {
  last_.backward(output_gradient_, norm_gradient_, weight_gradients);
  Operand gradient = normalise_backward(last_norm_, false);
  for (size_t i = blocks_.size(); i-- > 0;) {
    Block& block = blocks_[i];
    block.down.backward(gradient, block.inner_gradient, weight_gradients);
    block.up.backward(block.inner_gradient, norm_gradient_, weight_gradients);
    gradient = normalise_backward(block.norm, true);
  }
  first_.backward(gradient, {}, weight_gradients);
  finish_backward(stream_, weight_gradients);
}

ResidualMlp::Design ResidualMlp::design_in(const Tensors& tensors, const std::string& name) {
  const auto weights = [&](const std::string& layer) {
    return fmt::format("{}.{}.weights", name, layer);
  };
  const auto size = [&](const std::string& layer, int axis) {
    return static_cast<int>(std::max<int64_t>(shape_of(tensors, weights(layer), 3)[axis], 1));
  };
  Design design{.inputs = size("first", 1),
                .width = size("first", 2),
                .block_width = size("0.up", 2),
                .outputs = size("last", 2),
                .members = size("first", 0)};

  // Each tensor is checked now, so that a false shape cannot make a huge network be allocated.
  const auto check = [&](const std::string& layer, int inputs, int outputs) {
    floats(tensors, weights(layer), {design.members, inputs, outputs});
  };
  check("first", design.inputs, design.width);
  check("last", design.width, design.outputs);
  // Any tensor shows that its block exists: a lost one must not pass for a shorter network.
  const auto has_block = [&](int index) {
    const std::string prefix = fmt::format("{}.{}.", name, index);
    const auto next = tensors.lower_bound(prefix);
    return next != tensors.end() && next->first.starts_with(prefix);
  };
  for (; has_block(design.blocks); ++design.blocks) {
    check(fmt::format("{}.up", design.blocks), design.width, design.block_width);
  }
  return design;
}

double ResidualMlp::weight_count(const Design& design) {
  return design.width * (2. * design.blocks * design.block_width + design.inputs + design.outputs);
}

}  // namespace fillnet
