// The part of the missingness predictor that turns a row's code into its chances. The thesis uses
// a plain network, and suggests a VAE and a GAN, which can give one code several different masks.
#pragma once

#include <memory>

#include "models/recipe.hpp"

namespace fillnet {

class MaskNetwork {
 public:
  virtual ~MaskNetwork() = default;

  // In the order of the optimisers that `step` expects.
  virtual std::vector<Parameters*> parameters() = 0;

  // Changes what in the recipe's schedule does not suit this network.
  virtual void adjust(Stage&) const {}

  // Learns from a batch of incomplete rows: their codes, and their masks.
  virtual void step(const Step&, Operand codes, Matrix<float> masks) = 0;

  // For each cell, the chance of being observed. Valid until the next call.
  virtual Matrix<float> keep_chances(Operand codes, Random noise) = 0;
};

std::unique_ptr<MaskNetwork> make_mask_network(Stream&, const Recipe&, int code_width, int cells,
                                               Random);

}  // namespace fillnet
