#include "models/variational.hpp"

#include "kernels/fill.hpp"
#include "kernels/latent.hpp"

namespace fillnet {
namespace {

constexpr float kLeak = 1e-4f;

auto middle(const std::vector<int>& widths) { return widths.begin() + std::ssize(widths) / 2; }

Mlp::Design encoder_of(const VariationalMlp::Design& design) {
  std::vector<int> widths(design.widths.begin(), middle(design.widths) + 1);
  widths.back() *= 2;  // a mean and a log-variance
  return {.name = design.name + ".encoder",
          .widths = widths,
          .hidden = Activation::leaky(kLeak),
          .max_rows = design.max_rows};
}

Mlp::Design decoder_of(const VariationalMlp::Design& design) {
  return {.name = design.name + ".decoder",
          .widths = {middle(design.widths), design.widths.end()},
          .hidden = Activation::leaky(kLeak, design.decoder_dropout),
          .last = design.last,
          .max_rows = design.max_rows};
}

}  // namespace

VariationalMlp::VariationalMlp(Stream& stream, const Design& design, Random random)
    : stream_(stream),
      outputs_(design.widths.back()),
      encoder_(stream, encoder_of(design), random),
      decoder_(stream, decoder_of(design), random),
      noise_(stream, {1, design.max_rows, *middle(design.widths)}),
      code_(stream, noise_.shape()),
      code_gradient_(stream, noise_.shape()) {}

Operand VariationalMlp::encode(Operand input, std::optional<Random> noise, float* row_losses) {
  const Matrix<float> draws = noise_.with_rows(input.rows);
  const Operand code = code_.with_rows(input.rows);
  moments_ = encoder_.forward(input);
  stream_.run(FillRandom{Distribution::normal(0, noise ? 1 : 0), noise.value_or(Random{}), draws});
  stream_.run(DrawCode{moments_, draws, kl_scale_, code, row_losses});
  return code;
}

Matrix<float> VariationalMlp::forward(Operand input, std::optional<Random> noise) {
  return decoder_.forward(encode(input, noise, nullptr));
}

Matrix<float> VariationalMlp::forward(const Step& step, Operand input, float kl_weight) {
  kl_scale_ = kl_weight / static_cast<float>(input.rows) / static_cast<float>(outputs_);
  const Operand code = encode(input, step.batches.random("code"), step.row_losses);
  return decoder_.forward(code, step.dropout());
}

void VariationalMlp::backward(const Step& step) {
  const Operand code_gradient = code_gradient_.with_rows(moments_.rows);
  decoder_.backward(apply(step.optimisers[1]), code_gradient);
  stream_.run(DrawCodeBackward{moments_, noise_.with_rows(moments_.rows), kl_scale_, code_gradient,
                               encoder_.output_gradient()});
  encoder_.backward(apply(step.optimisers[0]));
}

void VariationalMlp::save(Tensors& tensors) const {
  encoder_.parameters().save(tensors);
  decoder_.parameters().save(tensors);
}

std::vector<int> VariationalMlp::widths_in(const Tensors& tensors, const std::string& name) {
  std::vector<int> widths = Mlp::widths_in(tensors, name + ".encoder");
  const std::vector<int> decoder = Mlp::widths_in(tensors, name + ".decoder");
  if (widths.size() != decoder.size() || widths.back() != 2 * decoder.front()) {
    throw std::runtime_error("the saved encoder does not fit the saved decoder");
  }
  widths.pop_back();
  widths.insert(widths.end(), decoder.begin(), decoder.end());
  return widths;
}

}  // namespace fillnet
