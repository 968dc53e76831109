#include "engine/mlp.hpp"

#include <fmt/format.h>

namespace fillnet {

Mlp::Mlp(Stream& stream, const Design& design, Random random)
    : parameters_(stream, design.name, design.members) {
  for (size_t i = 0; i + 1 < design.widths.size(); ++i) {
    const bool last = i + 2 == design.widths.size();
    const Shape shape{design.members, design.max_rows, design.widths[i + 1]};
    layers_.emplace_back(parameters_, std::to_string(i),
                         Dense::Design{.inputs = design.widths[i],
                                       .outputs = shape.cols,
                                       .activation = last ? design.last : design.hidden,
                                       .initial_scale = design.initial_scale});
    outputs_.emplace_back(stream, shape, stream.uses_bf16() && !last);
    gradients_.emplace_back(stream, shape);
  }
  parameters_.allocate(random);
}

Operand Mlp::forward_to(size_t layers, Operand input, const Dropout& dropout) {
  if (input.rows > outputs_[0].rows) throw std::logic_error("the batch is larger than max_rows");
  rows_ = input.rows;
  for (size_t i = 0; i < layers; ++i) {
    const Operand output = outputs_[i].with_rows(rows_);
    layers_[i].forward(input, output, dropout);
    input = output;
  }
  return input;
}

Matrix<float> Mlp::forward(Operand input, const Dropout& dropout) {
  return forward_to(layers_.size(), input, dropout).as<float>();
}

void Mlp::backward(WeightGradients weight_gradients, Operand input_gradient) {
  for (size_t i = layers_.size(); i-- > 0;) {
    layers_[i].backward(gradients_[i].with_rows(rows_),
                        i > 0 ? gradients_[i - 1].with_rows(rows_) : input_gradient,
                        weight_gradients);
  }
  finish_backward(parameters_.stream(), weight_gradients);
}

// The backward pass ran from the last layer to the first, so its own gradient runs the other way.
void Mlp::backward_from_slope(Operand slope_gradient) {
  for (size_t i = 0; i < layers_.size(); ++i) {
    layers_[i].backward_from_slope(i > 0 ? gradients_[i - 1].with_rows(rows_) : slope_gradient,
                                   gradients_[i].with_rows(rows_));
  }
}

std::vector<int> Mlp::widths_in(const Tensors& tensors, const std::string& name) {
  const auto weights = [&](size_t layer) { return fmt::format("{}.{}.weights", name, layer); };
  std::vector<int> widths{static_cast<int>(shape_of(tensors, weights(0), 3)[1])};
  for (size_t layer = 0; tensors.contains(weights(layer)); ++layer) {
    const int64_t outputs = shape_of(tensors, weights(layer), 3)[2];
    floats(tensors, weights(layer), {1, widths.back(), std::max<int64_t>(outputs, 1)});  // or throw
    widths.push_back(static_cast<int>(outputs));
  }
  return widths;
}

double Mlp::weight_count(const std::vector<int>& widths) {
  double count = 0;
  for (size_t i = 1; i < widths.size(); ++i) count += (widths[i - 1] + 1.) * widths[i];
  return count;
}

}  // namespace fillnet
