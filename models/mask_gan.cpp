#include "models/mask_gan.hpp"

#include "kernels/copy_columns.hpp"
#include "kernels/fill.hpp"
#include "kernels/loss.hpp"
#include "kernels/mask.hpp"

namespace fillnet {
namespace {

constexpr int kWidth = 256;
constexpr float kGanLeak = 0.2f;
constexpr float kRateFactor = 3;

// Without dropout in the discriminator, and noise that can be heard beside a wide code, the
// generator settles on a few masks.
constexpr float kDropout = 0.5f;
constexpr int kNoise = 32;
constexpr float kNoiseSpread = 3;

}  // namespace

MaskGan::MaskGan(Stream& stream, int code_width, int cells, int batch, Random random)
    : stream_(stream),
      generator_(stream,
                 {.name = "generator",
                  .widths = {code_width + kNoise, kWidth, kWidth, cells},
                  .hidden = Activation::leaky(kGanLeak),
                  .last = Activation::sigmoid(),
                  .max_rows = batch},
                 random),
      discriminator_(stream,
                     {.name = "discriminator",
                      .widths = {code_width + cells, kWidth, kWidth, 1},
                      .hidden = Activation::leaky(kGanLeak, kDropout),
                      .max_rows = batch},
                     random),
      noise_(stream, {1, batch, kNoise}),
      fake_masks_(stream, {1, batch, cells}),
      ones_(stream, {1, batch, 1}, std::vector<float>(batch, 1)),
      zeros_(stream, ones_.shape()),
      generator_input_(stream, {1, batch, code_width + kNoise}),
      discriminator_input_(stream, {1, batch, code_width + cells}),
      discriminator_input_gradient_(stream, discriminator_input_.shape()) {}

std::vector<Parameters*> MaskGan::parameters() {
  return {&generator_.parameters(), &discriminator_.parameters()};
}

// Each player's target moves, so momentum must be short, and a loss says nothing of when to stop.
void MaskGan::adjust(Stage& stage) const {
  for (Learner& learner : stage.learners) {
    learner.adam.learning_rate *= kRateFactor;
    learner.adam.beta1 = 0.5f;
    learner.adam.decay_steps = stage.steps;
  }
  stage.validation_rows.clear();
}

void MaskGan::step(const Step& step, Operand codes, Matrix<float> masks) {
  // The fake masks are drawn, or softness alone would give them away. On the way back a draw is
  // taken to be its chance (the straight-through estimator).
  const Matrix<float> chances = keep_chances(codes, step.batches.random("noise"));
  stream_.run(SampleMask{
      .keep_chances = chances, .random = step.batches.random("fake"), .mask = fake_masks_});

  // The discriminator wants to call real masks real and fake ones fake...
  score(step, judge(codes, masks, step.batches.random("real dropout")), ones_);
  discriminator_.backward(store_gradients());
  const Matrix<float> verdicts = judge(codes, fake_masks_, step.batches.random("fake dropout"));
  score(step, verdicts, zeros_);
  discriminator_.backward(add_gradients());

  // ...and the generator wants the fake ones called real.
  score(step, verdicts, ones_);
  discriminator_.backward(skip_weights(), discriminator_input_gradient_);
  stream_.run(CopyColumns{.input = discriminator_input_gradient_,
                          .input_start = codes.cols,
                          .output = generator_.output_gradient(),
                          .count = masks.cols});
  generator_.backward(apply(step.optimisers[0]));
  step.optimisers[1].update();
}

Matrix<float> MaskGan::keep_chances(Operand codes, Random noise) {
  const Operand input = generator_input_.with_rows(codes.rows);
  stream_.run(FillRandom{Distribution::normal(0, kNoiseSpread), noise, noise_});
  put_side_by_side(codes, noise_.with_rows(codes.rows), input);
  return generator_.forward(input);
}

void MaskGan::put_side_by_side(Operand left, Operand right, Operand both) {
  stream_.run(CopyColumns{.input = left, .output = both, .count = left.cols});
  stream_.run(
      CopyColumns{.input = right, .output = both, .output_start = left.cols, .count = right.cols});
}

Matrix<float> MaskGan::judge(Operand codes, Matrix<float> masks, Random dropout) {
  put_side_by_side(codes, masks, discriminator_input_);
  return discriminator_.forward(discriminator_input_, dropout);
}

void MaskGan::score(const Step& step, Matrix<float> verdicts, Matrix<float> wanted) {
  stream_.run(SigmoidBce{verdicts, wanted, 1, discriminator_.output_gradient(), step.row_losses});
}

}  // namespace fillnet
