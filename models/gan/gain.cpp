// GAIN: Yoon, Jordon and van der Schaar, "Missing data imputation using generative adversarial
// nets" (ICML 2018), as its authors' code has it.
//
// The imputer sees a row with noise in its holes, and the mask. The discriminator sees the filled
// row and a hint, which reveals most of the observed cells, and guesses for each cell whether it
// was observed.
#include "kernels/copy_columns.hpp"
#include "kernels/substitute.hpp"
#include "models/gan/gan.hpp"

namespace fillnet::gan {
namespace {

constexpr float kHintChance = 0.9f;

// Puts M(values, mask, substitutes) and `beside` next to each other.
class Pair {
 public:
  Pair(const Workshop& shop, int rows)
      : stream_(shop.stream), half_(shop.buffer(rows)), both_(stream_, {1, rows, 2 * half_.cols}) {}

  Operand join(const Batch& batch, Matrix<const float> substitutes, Matrix<float> beside) {
    const Matrix<float> half = half_.with_rows(substitutes.rows);
    const Operand both = both_.with_rows(half.rows);
    stream_.run(Substitute{
        .kept = batch.values, .mask = batch.mask, .substitutes = substitutes, .output = half});
    stream_.run(CopyColumns{.input = half, .output = both, .count = half.cols});
    stream_.run(
        Substitute{.kept = beside, .mask = beside, .output = half});  // which repeats its rows
    stream_.run(
        CopyColumns{.input = half, .output = both, .output_start = half.cols, .count = half.cols});
    return both;
  }

 private:
  Stream& stream_;
  Buffer<float> half_;
  OperandBuffer both_;
};

class Gain final : public Gan {
 public:
  Gain(const Workshop& shop, int most_rows)
      : shop_(shop),
        imputer_(
            shop.paired("imputer", shop.recipe.design.imputer, Activation::sigmoid(), most_rows)),
        noise_(shop.buffer(most_rows)),
        input_(shop, most_rows) {}

  std::vector<Stage> stages(const TrainingSet&) override;

  Fills impute(const Batch& batch, int ways, const Noise& noise) override {
    const Matrix<float> substitutes = noise_.with_rows(batch.values.rows * ways);
    noise.draw(shop_.stream, Distribution::uniform(0, shop_.recipe.design.noise), substitutes);
    return {imputer_->forward(input_.join(batch, substitutes, batch.mask))};
  }

  std::vector<Parameters*> saved_networks() override { return {&imputer_->parameters()}; }

 private:
  class Training;

  const Workshop& shop_;
  std::unique_ptr<Network> imputer_;
  Buffer<float> noise_;
  Pair input_;
};

class Gain::Training {
 public:
  Training(Gain& gain, const TrainingSet& set, const Workshop& shop, int rows)
      : discriminator(shop.paired("discriminator", shop.recipe.critic, Activation::none(), rows)),
        gain_(gain),
        stream_(shop.stream),
        set_(set),
        batch_(stream_, shop.features, rows),
        input_(shop, rows),
        ones_(shop.buffer(rows)),
        gradient_(shop.buffer(rows)),
        error_gradient_(shop.buffer(rows)),
        input_gradient_(stream_, {1, rows, 2 * ones_.cols}),
        unused_losses_(stream_, {1, 1, rows}) {
    stream_.run(FillRandom{Distribution::constant(1), {}, ones_});
  }

  // The optimisers are the imputer's and the discriminator's.
  void step(const Step& step) {
    batch_.gather(step.batches, set_);
    const Matrix<float> mask = batch_.mask;
    const Matrix<const float> guesses =
        gain_.impute(batch_, 1, {step.batches.random("noise")}).rows;
    const Matrix<float> hint = batch_.withhold(1 - kHintChance, step.batches.random("hint"));
    const Operand exhibit = input_.join(batch_, guesses, hint);

    // The discriminator wants to tell the mask.
    const Matrix<float> logits = discriminator->forward(exhibit);
    stream_.run(SigmoidBce{logits, mask, 1, discriminator->output_gradient(), unused_losses_.data});
    discriminator->backward(apply(step.optimisers[1]));

    // The imputer wants the holes taken for observed cells...
    const Recipe& recipe = gain_.shop_.recipe;
    const float weight =
        gain_.shop_.features.image() ? 1 / at_least(1 - set_.observed_share, 0.01f) : 1;
    stream_.run(
        SigmoidBce{discriminator->forward(exhibit), ones_, weight, gradient_, unused_losses_.data});
    stream_.run(Substitute{
        .mask = mask, .substitutes = gradient_, .output = discriminator->output_gradient()});
    discriminator->backward(skip_weights(), input_gradient_);
    stream_.run(CopyColumns{.input = input_gradient_, .output = gradient_, .count = mask.cols});

    // ...and the observed cells reproduced.
    observed_error(stream_, guesses, batch_.values, mask,
                   recipe.observed_weight / set_.observed_share, error_gradient_, step.row_losses);
    stream_.run(Substitute{.kept = error_gradient_,
                           .mask = mask,
                           .substitutes = gradient_,
                           .output = gain_.imputer_->output_gradient()});
    gain_.imputer_->backward(apply(step.optimisers[0]));
  }

  std::unique_ptr<Network> discriminator;

 private:
  Gain& gain_;
  Stream& stream_;
  const TrainingSet& set_;
  Batch batch_;
  Pair input_;
  Buffer<float> ones_, gradient_, error_gradient_, input_gradient_, unused_losses_;
};

std::vector<Stage> Gain::stages(const TrainingSet& set) {
  const Recipe& recipe = shop_.recipe;
  const auto training = std::make_shared<Training>(*this, set, shop_, recipe.main.batch);
  return {recipe.stage("imputer", recipe.main,
                       {{&imputer_->parameters(), 1}, {&training->discriminator->parameters(), 1}},
                       set, [training](const Step& step) { training->step(step); })};
}

}  // namespace

std::unique_ptr<Gan> make_gain(const Workshop& shop, int most_fills) {
  return std::make_unique<Gain>(shop, std::max(most_fills, shop.recipe.main.batch));
}

}  // namespace fillnet::gan
