// imputeLM (H. Heppe, "Learning Missingness Mechanisms for Imputation with Denoising
// Autoencoders"): learn how the incomplete rows lost their cells, then train a denoiser, the ADAE,
// on complete rows that lose theirs in the same way.
#pragma once

#include "models/dae.hpp"

namespace fillnet {

class ImputeLm : public Dae {
 public:
  using Dae::Dae;

  // If set, `fit` calls it with one draw of the learned holes for each complete row.
  std::function<void(Holes)> on_learned_holes;

 private:
  std::vector<int> widths(const Recipe& recipe, int features) const override {
    return layer_widths(features, recipe.adae, features);
  }
  void train(const Job&) override;
};

}  // namespace fillnet
