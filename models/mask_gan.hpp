// The missingness predictor as a conditional GAN (the thesis's Appendix F). The generator turns a
// row's code and some noise into a mask; the discriminator sees the code beside a mask, and guesses
// whether it is the row's own. Unlike a loss on single cells, it can tell a patch from speckle.
#pragma once

#include "engine/mlp.hpp"
#include "models/mask_network.hpp"

namespace fillnet {

class MaskGan : public MaskNetwork {
 public:
  MaskGan(Stream&, int code_width, int cells, int batch, Random);

  std::vector<Parameters*> parameters() override;
  void adjust(Stage&) const override;
  void step(const Step&, Operand codes, Matrix<float> masks) override;
  Matrix<float> keep_chances(Operand codes, Random noise) override;

 private:
  void put_side_by_side(Operand left, Operand right, Operand both);
  Matrix<float> judge(Operand codes, Matrix<float> masks, Random dropout);
  void score(const Step&, Matrix<float> verdicts, Matrix<float> wanted);

  Stream& stream_;
  Mlp generator_, discriminator_;
  Buffer<float> noise_, fake_masks_, ones_, zeros_;
  OperandBuffer generator_input_, discriminator_input_, discriminator_input_gradient_;
};

}  // namespace fillnet
