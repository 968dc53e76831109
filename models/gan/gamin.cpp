// GAMIN: Yoon and Sull, "Generative adversarial multiple imputation network for highly missing
// data" (CVPR 2020). With M as in kernels/substitute.hpp, a row x with the mask m is filled so:
//
//   candidate   g = generator(z)          a whole row, made up
//   prior       p = M(x, m, g)
//   refined     r = imputer(p)
//   imputation      M(x, m, r)
//
// Of several candidates, the one that the imputer changes least is the most trusted.
#include "kernels/confidence.hpp"
#include "kernels/substitute.hpp"
#include "models/gan/adversary.hpp"
#include "models/gan/gan.hpp"

namespace fillnet::gan {
namespace {

// Eq. 8, with alpha = beta = 1.
constexpr WorkWeights kWork{.observed = 2, .missing = 1};

class Gamin final : public Gan {
 public:
  Gamin(const Workshop& shop, int most_fills)
      : shop_(shop),
        stream_(shop.stream),
        substitution_(shop.recipe.design.substitution),
        most_rows_(std::max({most_fills, shop.recipe.gamin.warm_up.batch,
                             shop.recipe.main.batch * shop.recipe.gamin.candidates})),
        generator_(is_conditional() ? shop.conditional_generator(most_rows_)
                                    : shop.generator(most_rows_)),
        imputer_(shop.imputer(most_rows_)),
        latents_(stream_, {1, most_rows_,
                           is_conditional() ? shop.features.count() : shop.recipe.design.latent}),
        imputer_input_(shop.operand(most_rows_)),
        noise_(shop.buffer(most_rows_)),
        prior_(shop.buffer(most_rows_)),
        work_(stream_, {1, most_rows_, 1}),
        confidence_(stream_, work_.shape()) {}

  std::vector<Stage> stages(const TrainingSet&) override;

  Fills impute(const Batch& batch, int ways, const Noise& noise) override {
    const Refinement refinement = refine(batch, batch.mask, propose(batch, ways, noise), noise);
    return weigh(refinement, shop_.recipe.design.sharpness);
  }

  std::vector<Parameters*> saved_networks() override {
    return {&generator_->parameters(), &imputer_->parameters()};
  }

 private:
  class Training;

  bool is_conditional() const { return substitution_ == Substitution::conditional; }

  Matrix<float> uniform_noise(int rows, const Noise& noise) {
    noise.draw(stream_, Distribution::uniform(0, 1), noise_.with_rows(rows));
    return noise_.with_rows(rows);
  }

  // So many candidates for each row.
  Matrix<float> propose(const Batch& batch, int each, const Noise& noise,
                        const Dropout& training = {}) {
    const Operand latents = latents_.with_rows(batch.values.rows * each);
    if (is_conditional()) {
      stream_.run(Substitute{.kept = batch.values,
                             .mask = batch.mask,
                             .substitutes = uniform_noise(latents.rows, noise),
                             .output = latents});
    } else {
      noise.draw(stream_, Distribution::normal(0, 1), latents);
    }
    return generator_->forward(latents, training);
  }

  // `shown` marks the observed cells that the imputer gets to see.
  Refinement refine(const Batch& batch, Matrix<float> shown, Matrix<float> candidates,
                    const Noise& noise, const Dropout& training = {}) {
    const int rows = candidates.rows;
    if (substitution_ == Substitution::uniform) {
      candidates = uniform_noise(rows, {noise.random.fork("substitutes"), noise.keys});
    }
    const Matrix<float> prior = prior_.with_rows(rows);
    const Operand input = imputer_input_.with_rows(rows);
    stream_.run(Substitute{
        .kept = batch.values, .mask = batch.mask, .substitutes = candidates, .output = prior});
    stream_.run(Substitute{
        .kept = batch.values, .mask = shown, .substitutes = candidates, .output = input});
    return {batch.mask, prior, imputer_->forward(input, training)};
  }

  // Eq. 8 to 11.
  Fills weigh(const Refinement& refinement, float sharpness, float* row_losses = nullptr) {
    const Shape table{1, refinement.mask.rows, refinement.candidates()};  // no larger than a column
    const Fills fills{refinement.refined, {table, work_.data}, {table, confidence_.data}};
    stream_.run(Confidence{refinement, kWork, sharpness, fills.work, fills.confidence, row_losses});
    return fills;
  }

  const Workshop& shop_;
  Stream& stream_;
  Substitution substitution_;
  int most_rows_;
  std::unique_ptr<Network> generator_, imputer_;
  OperandBuffer latents_, imputer_input_;
  Buffer<float> noise_, prior_, work_, confidence_;
};

class Gamin::Training {
 public:
  Training(Gamin& gamin, const TrainingSet& set)
      : gamin_(gamin),
        stream_(gamin.stream_),
        recipe_(gamin.shop_.recipe),
        set_(set),
        rows_(recipe_.main.batch * recipe_.gamin.candidates),
        warm_up_batch_(stream_, gamin.shop_.features, recipe_.gamin.warm_up.batch),
        batch_(stream_, gamin.shop_.features, recipe_.main.batch),
        gradient_(gamin.shop_.buffer(rows_)),
        input_gradient_(gamin.shop_.buffer(rows_)),
        generator_critic_(gamin.shop_, "generator_critic",
                          std::max(2 * recipe_.gamin.warm_up.batch, recipe_.main.batch + rows_)),
        imputer_critic_(gamin.shop_, "imputer_critic", 2 * rows_) {}

  // The generator learns from its critic alone. The optimisers are those of the two.
  void warm_up(const Step& step) {
    const Batch& batch = warm_up_batch_;
    batch.gather(step.batches, set_);
    const Matrix<float> candidates =
        gamin_.propose(batch, 1, {step.batches.random("latents")}, step.dropout());
    criticise(batch, candidates, step.optimisers[1], step, step.row_losses);
    teach_generator(batch, 1, {}, step.optimisers[0]);
  }

  // The paper's step. The optimisers are those of the imputer, its critic and, unless the generator
  // is frozen, of it and its critic.
  void step(const Step& step) {
    const Recipe::Gamin& losses = recipe_.gamin;
    const bool generator_learns = step.optimisers.size() > 2;
    const Noise noise{step.batches.random("latents")};
    batch_.gather(step.batches, set_);
    const Matrix<float> shown = batch_.withhold(recipe_.withheld, step.batches.random("withheld"));

    const Matrix<float> candidates = gamin_.propose(batch_, losses.candidates, noise,
                                                    generator_learns ? step.dropout() : Dropout{});
    const Refinement refinement = gamin_.refine(batch_, shown, candidates, noise, step.dropout());
    const float sharpness = losses.weighs_by_confidence ? recipe_.design.sharpness : 0;
    const Matrix<float> confidence =
        gamin_.weigh(refinement, sharpness, step.row_losses).confidence;
    const float work_counts = losses.weighs_by_confidence ? 1 : 0;

    // Eq. 16 and 17. This comes first, as it passes through the imputer's present weights.
    if (generator_learns) {
      criticise(batch_, candidates, step.optimisers[3], step);
      const WorkWeights weights{losses.generator_observed, work_counts * losses.generator_work};
      teach_generator(batch_, losses.candidates,
                      candidate_gradient(refinement, shown, confidence, weights),
                      step.optimisers[2]);
    }

    // Figure 5, right: to the imputer's critic the candidates are real, and the imputations fake.
    const auto [real, fake] = imputer_critic_.exhibits(rows_, rows_);
    stream_.run(Convert{candidates, real});
    stream_.run(Substitute{.kept = batch_.values,
                           .mask = batch_.mask,
                           .substitutes = refinement.refined,
                           .output = fake});
    imputer_critic_.learn(step.optimisers[1], step.batches.random("imputer's mix"));

    // Eq. 15. The advice is a mean over the candidates, and Eq. 13 is their sum.
    const float weight = losses.adversarial * static_cast<float>(losses.candidates);
    stream_.run(
        WorkGradient{refinement, {1, work_counts * losses.imputer_work}, confidence, gradient_});
    stream_.run(Substitute{.mask = batch_.mask,
                           .substitutes = imputer_critic_.advise(weight, confidence),
                           .added = gradient_,
                           .output = gamin_.imputer_->output_gradient()});
    gamin_.imputer_->backward(apply(step.optimisers[0]));
  }

  Parameters* generator_critic() { return &generator_critic_.parameters(); }
  Parameters* imputer_critic() { return &imputer_critic_.parameters(); }

 private:
  // Figure 5, left: the critic sees rows of data and candidates through the same holes.
  void criticise(const Batch& batch, Matrix<float> candidates, Adam& adam, const Step& step,
                 float* row_losses = nullptr) {
    const auto [real, fake] = generator_critic_.exhibits(batch.values.rows, candidates.rows);
    const float tau = recipe_.placeholder;
    stream_.run(
        Substitute{.kept = batch.values, .mask = batch.mask, .placeholder = tau, .output = real});
    stream_.run(
        Substitute{.kept = candidates, .mask = batch.mask, .placeholder = tau, .output = fake});
    generator_critic_.learn(adam, step.batches.random("generator's mix"), row_losses);
  }

  // Of Eq. 16. A candidate changes the work in two ways: as the prior, and through the imputer.
  Matrix<float> candidate_gradient(const Refinement& refinement, Matrix<float> shown,
                                   Matrix<float> confidence, WorkWeights weights) {
    if (gamin_.substitution_ == Substitution::uniform) return {};
    stream_.run(WorkGradient{refinement, weights, confidence, gradient_});
    stream_.run(Convert{gradient_, gamin_.imputer_->output_gradient()});
    gamin_.imputer_->backward(skip_weights(), input_gradient_);
    stream_.run(WorkGradient{refinement, {0, -weights.missing}, confidence, gradient_});
    stream_.run(Substitute{
        .mask = shown, .substitutes = input_gradient_, .added = gradient_, .output = gradient_});
    return gradient_;
  }

  // Eq. 17 is a sum over each row's candidates. The critic saw only their observed cells.
  void teach_generator(const Batch& batch, int candidates, Matrix<float> other_gradient,
                       const Adam& adam) {
    stream_.run(Substitute{.kept = generator_critic_.advise(static_cast<float>(candidates)),
                           .mask = batch.mask,
                           .added = other_gradient,
                           .output = gamin_.generator_->output_gradient()});
    gamin_.generator_->backward(apply(adam));
  }

  Gamin& gamin_;
  Stream& stream_;
  const Recipe& recipe_;
  const TrainingSet& set_;
  int rows_;  // candidates in a batch
  Batch warm_up_batch_, batch_;
  Buffer<float> gradient_, input_gradient_;
  Adversary generator_critic_, imputer_critic_;
};

std::vector<Stage> Gamin::stages(const TrainingSet& set) {
  const Recipe& recipe = shop_.recipe;
  const auto training = std::make_shared<Training>(*this, set);
  Parameters* const generator = &generator_->parameters();
  Parameters* const generator_critic = training->generator_critic();

  std::vector<std::pair<Parameters*, float>> learners{{&imputer_->parameters(), 1},
                                                      {training->imputer_critic(), 1}};
  if (const float rate = recipe.gamin.generator_rate; rate > 0) {
    learners.insert(learners.end(), {{generator, rate}, {generator_critic, rate}});
  }
  Stage main = recipe.stage("imputer", recipe.main, learners, set,
                            [training](const Step& step) { training->step(step); });
  if (recipe.gamin.warm_up.steps == 0) return {main};

  Stage warm_up =
      recipe.stage("generator", recipe.gamin.warm_up, {{generator, 1}, {generator_critic, 1}}, set,
                   [training](const Step& step) { training->warm_up(step); });
  const double warm_up_work = 1. * warm_up.steps * warm_up.batch;
  warm_up.share =
      warm_up_work / (warm_up_work + 2. * main.steps * main.batch * recipe.gamin.candidates);
  main.share = 1 - warm_up.share;
  return {warm_up, main};
}

}  // namespace

std::unique_ptr<Gan> make_gamin(const Workshop& shop, int most_fills) {
  return std::make_unique<Gamin>(shop, most_fills);
}

}  // namespace fillnet::gan
