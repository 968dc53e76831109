// MisGAN: Li, Jiang and Marlin, "Learning from incomplete data with generative adversarial
// networks" (ICLR 2019), as its authors' code has it. Three generators each have a critic:
//
//   generator   makes            real, to its critic   fake
//   of masks     a mask k         m                     k
//   of rows      a whole row g    M(x, m, tau)          M(g, k, tau)
//   imputer      r, from noise    g                     M(x, m, r)
#include "kernels/spread_mask.hpp"
#include "kernels/substitute.hpp"
#include "models/gan/adversary.hpp"
#include "models/gan/gan.hpp"

namespace fillnet::gan {
namespace {

constexpr float kAlpha = 0.1f;  // how much the mask generator heeds the critic of rows
constexpr float kImputerRate = 2;

class MisGan final : public Gan {
 public:
  MisGan(const Workshop& shop, int most_rows)
      : shop_(shop),
        imputer_(shop.imputer(most_rows)),
        noise_(shop.buffer(most_rows)),
        input_(shop.operand(most_rows)) {}

  std::vector<Stage> stages(const TrainingSet&) override;

  Fills impute(const Batch& batch, int ways, const Noise& noise) override {
    return {guess(batch.values, batch.mask, ways, noise)};
  }

  std::vector<Parameters*> saved_networks() override { return {&imputer_->parameters()}; }

 private:
  class Training;

  Matrix<float> guess(Matrix<float> values, Matrix<float> mask, int ways, const Noise& noise,
                      const Dropout& training = {}) {
    const Matrix<float> substitutes = noise_.with_rows(values.rows * ways);
    const Operand input = input_.with_rows(substitutes.rows);
    noise.draw(shop_.stream, Distribution::uniform(0, shop_.recipe.design.noise), substitutes);
    shop_.stream.run(
        Substitute{.kept = values, .mask = mask, .substitutes = substitutes, .output = input});
    return imputer_->forward(input, training);
  }

  const Workshop& shop_;
  std::unique_ptr<Network> imputer_;
  Buffer<float> noise_;
  OperandBuffer input_;
};

class MisGan::Training {
 public:
  Training(MisGan& misgan, const TrainingSet& set, const Workshop& shop, int rows)
      : misgan_(misgan),
        stream_(shop.stream),
        recipe_(shop.recipe),
        set_(set),
        batch_(stream_, shop.features, rows * recipe_.critic_rounds),
        row_generator_(shop.generator(rows)),
        mask_generator_(shop.mask_generator(rows)),
        row_critic_(shop, "generator_critic", 2 * rows),
        mask_critic_(shop, "mask_critic", 2 * rows),
        imputer_critic_(shop, "imputer_critic", 2 * rows),
        row_latents_(stream_, {1, rows, recipe_.design.latent}),
        mask_latents_(stream_, row_latents_.shape()),
        error_gradient_(shop.buffer(rows)),
        first_feature_(upload_row(stream_, shop.features.first_feature())) {}

  // In the order of the step's optimisers.
  enum { kRows, kMasks, kImputer, kRowCritic, kMaskCritic, kImputerCritic };
  std::vector<std::pair<Parameters*, float>> learners() {
    return {{&row_generator_->parameters(), 1},
            {&mask_generator_->parameters(), 1},
            {&misgan_.imputer_->parameters(), kImputerRate},
            {&row_critic_.parameters(), 1},
            {&mask_critic_.parameters(), 1},
            {&imputer_critic_.parameters(), kImputerRate}};
  }

  void step(const Step& step) {
    batch_.gather(step.batches, set_, recipe_.critic_rounds);
    Fakes fakes;
    for (int round = 0; round < recipe_.critic_rounds; ++round) {
      const Random random = step.batches.random("round").fork(round);
      fakes = exhibit(round, random, step.dropout());
      row_critic_.learn(step.optimisers[kRowCritic], random.fork("rows' mix"));
      mask_critic_.learn(step.optimisers[kMaskCritic], random.fork("masks' mix"));
      imputer_critic_.learn(step.optimisers[kImputerCritic], random.fork("imputer's mix"),
                            step.row_losses);
    }

    // The generators learn from the last round's fakes.
    const Matrix<float> row_advice = row_critic_.advise(1);
    stream_.run(Substitute{
        .kept = row_advice, .mask = fakes.mask, .output = row_generator_->output_gradient()});
    stream_.run(SpreadMaskBackward{.chances = fakes.chances,
                                   .first_feature = first_feature_,
                                   .mask_gradients = mask_critic_.advise(1),
                                   .masked_gradients = row_advice,
                                   .masked_weight = kAlpha,
                                   .values = fakes.rows,
                                   .placeholder = recipe_.placeholder,
                                   .chance_gradients = mask_generator_->output_gradient()});

    observed_error(stream_, fakes.guesses, fakes.values, fakes.true_mask,
                   recipe_.observed_weight / set_.observed_share, error_gradient_, step.row_losses);
    stream_.run(Substitute{.kept = error_gradient_,
                           .mask = fakes.true_mask,
                           .substitutes = imputer_critic_.advise(1),
                           .output = misgan_.imputer_->output_gradient()});
    row_generator_->backward(apply(step.optimisers[kRows]));
    mask_generator_->backward(apply(step.optimisers[kMasks]));
    misgan_.imputer_->backward(apply(step.optimisers[kImputer]));
  }

 private:
  struct Fakes {
    Matrix<float> rows, chances, mask;         // generated
    Matrix<float> values, true_mask, guesses;  // the data, and what the imputer made of it
  };

  // Runs the generators, and lays the table at the top of this file before the critics.
  Fakes exhibit(int round, Random random, const Dropout& training) {
    const int count = recipe_.main.batch;
    const Matrix<float> values = batch_.values.slice(round * count, count);
    const Matrix<float> mask = batch_.mask.slice(round * count, count);
    stream_.run(FillRandom{Distribution::normal(0, 1), random.fork("rows"), row_latents_});
    stream_.run(FillRandom{Distribution::normal(0, 1), random.fork("masks"), mask_latents_});
    const Matrix<float> rows = row_generator_->forward(row_latents_, training);
    const Matrix<float> chances = mask_generator_->forward(mask_latents_, training);
    const Matrix<float> shown =
        batch_.withhold(recipe_.withheld, random.fork("withheld"), round * count, count);
    const Matrix<float> guesses = misgan_.guess(values, shown, 1, {random.fork("noise")}, training);

    const Adversary::Exhibits masks = mask_critic_.exhibits(count, count);
    stream_.run(Convert{mask, masks.real});
    batch_.spread(chances, masks.fake);

    const Adversary::Exhibits masked = row_critic_.exhibits(count, count);
    const float tau = recipe_.placeholder;
    stream_.run(
        Substitute{.kept = values, .mask = mask, .placeholder = tau, .output = masked.real});
    stream_.run(
        Substitute{.kept = rows, .mask = masks.fake, .placeholder = tau, .output = masked.fake});

    const Adversary::Exhibits whole = imputer_critic_.exhibits(count, count);
    stream_.run(Convert{rows, whole.real});
    stream_.run(
        Substitute{.kept = values, .mask = mask, .substitutes = guesses, .output = whole.fake});
    return {rows, chances, masks.fake, values, mask, guesses};
  }

  MisGan& misgan_;
  Stream& stream_;
  const Recipe& recipe_;
  const TrainingSet& set_;
  Batch batch_;  // of all the rounds
  std::unique_ptr<Network> row_generator_, mask_generator_;
  Adversary row_critic_, mask_critic_, imputer_critic_;
  OperandBuffer row_latents_, mask_latents_;
  Buffer<float> error_gradient_;
  Buffer<int> first_feature_;
};

std::vector<Stage> MisGan::stages(const TrainingSet& set) {
  const Recipe& recipe = shop_.recipe;
  const auto training = std::make_shared<Training>(*this, set, shop_, recipe.main.batch);
  return {recipe.stage("imputer", recipe.main, training->learners(), set,
                       [training](const Step& step) { training->step(step); })};
}

}  // namespace

std::unique_ptr<Gan> make_misgan(const Workshop& shop, int most_fills) {
  return std::make_unique<MisGan>(shop, std::max(most_fills, shop.recipe.main.batch));
}

}  // namespace fillnet::gan
