#include "models/gan/adversary.hpp"

#include "kernels/fill.hpp"
#include "kernels/substitute.hpp"

namespace fillnet::gan {

Adversary::Adversary(const Workshop& shop, const std::string& name, int most_rows)
    : stream_(shop.stream),
      recipe_(shop.recipe),
      critic_(shop.critic(name, most_rows)),
      rows_(shop.buffer(most_rows)),
      mixing_weights_(stream_, {1, most_rows, 1}),
      input_gradient_(shop.buffer(most_rows)),
      input_(shop.operand(most_rows)),
      slope_gradient_(shop.operand(most_rows)) {}

Adversary::Exhibits Adversary::exhibits(int real_rows, int fake_rows) {
  return exhibits_ = {rows_.slice(0, real_rows), rows_.slice(real_rows, fake_rows)};
}

Matrix<float> Adversary::judge(Matrix<float> rows) {
  const Operand input = input_.with_rows(rows.rows);
  stream_.run(Convert{rows, input});
  return critic_->forward(input);
}

// One pass judges both kinds, since no critic's verdict on a row depends on the other rows.
void Adversary::learn(Adam& adam, Random random, float* row_losses) {
  const bool has_penalty = recipe_.penalty > 0;
  if (has_penalty) store_penalty_gradients(random);

  const auto [real, fake] = exhibits_;
  const Matrix<float> verdicts = judge(rows_.with_rows(real.rows + fake.rows));
  const auto want = [&](bool wants_real, int first, int count) {
    stream_.run(VerdictLoss{.verdicts = verdicts.slice(first, count),
                            .contest = recipe_.contest,
                            .wants_real = wants_real,
                            .gradients = slice(critic_->output_gradient(), first, count),
                            .row_losses = row_losses});
  };
  want(true, 0, real.rows);
  want(false, real.rows, fake.rows);

  critic_->backward(has_penalty ? add_gradients() : apply(adam));
  if (has_penalty) adam.update();
}

// Wasserstein's critic must have a slope of 1 between real and fake rows (WGAN-GP). A
// least-squares critic is kept flat at the real rows (R1), or the generator collapses.
void Adversary::store_penalty_gradients(Random random) {
  const bool between = recipe_.contest == Contest::wasserstein;
  const int rows = between ? exhibits_.fake.rows : exhibits_.real.rows;
  if (between) {
    const Matrix<float> weights = mixing_weights_.with_rows(rows);
    stream_.run(FillRandom{Distribution::uniform(0, 1), random, weights});
    stream_.run(Substitute{.kept = exhibits_.real,
                           .mask = weights,
                           .substitutes = exhibits_.fake,
                           .output = input_.with_rows(rows)});
    critic_->forward(input_.with_rows(rows));
  } else {
    judge(exhibits_.real);
  }

  const Matrix<float> slopes = input_gradient_.with_rows(rows);
  stream_.run(FillRandom{Distribution::constant(1), {}, critic_->output_gradient()});
  critic_->backward(skip_weights(), slopes);
  stream_.run(SlopePenalty{.slopes = slopes,
                           .target = between ? 1.f : 0.f,
                           .weight = recipe_.penalty,
                           .gradients = slope_gradient_.with_rows(rows)});
  critic_->backward_from_slope(slope_gradient_.with_rows(rows));
}

Matrix<float> Adversary::advise(float weight, Matrix<const float> row_weights) {
  const Matrix<float> verdicts = judge(exhibits_.fake);
  stream_.run(VerdictLoss{.verdicts = verdicts,
                          .contest = recipe_.contest,
                          .weight = weight,
                          .row_weights = row_weights,
                          .gradients = critic_->output_gradient()});
  const Matrix<float> gradient = input_gradient_.with_rows(verdicts.rows);
  critic_->backward(skip_weights(), gradient);
  return gradient;
}

}  // namespace fillnet::gan
