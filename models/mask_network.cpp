#include "models/mask_network.hpp"

#include "kernels/loss.hpp"
#include "models/mask_gan.hpp"
#include "models/variational.hpp"

namespace fillnet {
namespace {

Matrix<float> to_chances(Stream& stream, Matrix<float> logits) {
  stream.run(Activate{.activation = Activation::sigmoid(), .values = logits});
  return logits;
}

// Each cell on its own: the output is the logit of its being observed.
class MaskMlp : public MaskNetwork {
 public:
  MaskMlp(Stream& stream, const Recipe& recipe, int code_width, int cells, Random random)
      : stream_(stream),
        network_(stream,
                 {.name = "predictor",
                  .widths = layer_widths(code_width, recipe.predictor, cells),
                  .hidden = Activation::relu(recipe.predictor_dropout),
                  .max_rows = recipe.mask_schedule.batch},
                 random) {}

  std::vector<Parameters*> parameters() override { return {&network_.parameters()}; }

  void step(const Step& step, Operand codes, Matrix<float> masks) override {
    const Matrix<float> logits = network_.forward(codes, step.dropout());
    stream_.run(SigmoidBce{logits, masks, 1, network_.output_gradient(), step.row_losses});
    if (step.training()) network_.backward(apply(step.optimisers[0]));
  }

  Matrix<float> keep_chances(Operand codes, Random) override {
    return to_chances(stream_, network_.forward(codes));
  }

 private:
  Stream& stream_;
  Mlp network_;
};

// The same loss through a noisy bottleneck of two numbers, which all the cells must share.
class MaskVae : public MaskNetwork {
 public:
  MaskVae(Stream& stream, const Recipe& recipe, int code_width, int cells, Random random)
      : stream_(stream),
        kl_weight_(recipe.kl_weight),
        network_(stream,
                 {.name = "predictor",
                  .widths = {code_width, hidden_width(recipe), 2, hidden_width(recipe), cells},
                  .decoder_dropout = recipe.predictor_dropout,
                  .max_rows = recipe.mask_schedule.batch},
                 random) {}

  std::vector<Parameters*> parameters() override { return network_.parameters(); }

  void step(const Step& step, Operand codes, Matrix<float> masks) override {
    const Matrix<float> logits = network_.forward(step, codes, kl_weight_);
    stream_.run(SigmoidBce{logits, masks, 1, network_.output_gradient(), step.row_losses});
    if (step.training()) network_.backward(step);
  }

  Matrix<float> keep_chances(Operand codes, Random noise) override {
    return to_chances(stream_, network_.forward(codes, noise));
  }

 private:
  static int hidden_width(const Recipe& recipe) { return divide_up(recipe.predictor.at(0), 2); }

  Stream& stream_;
  float kl_weight_;
  VariationalMlp network_;
};

}  // namespace

std::unique_ptr<MaskNetwork> make_mask_network(Stream& stream, const Recipe& recipe, int code_width,
                                               int cells, Random random) {
  switch (recipe.predictor_kind) {
    case PredictorKind::vae:
      return std::make_unique<MaskVae>(stream, recipe, code_width, cells, random);
    case PredictorKind::gan:
      return std::make_unique<MaskGan>(stream, code_width, cells, recipe.mask_schedule.batch,
                                       random);
    default: return std::make_unique<MaskMlp>(stream, recipe, code_width, cells, random);
  }
}

}  // namespace fillnet
