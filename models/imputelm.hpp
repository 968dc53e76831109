// imputeLM (H. Heppe, "Imputation with learned missingness"): learn how the incomplete rows lost
// their cells, then train a denoiser, the ADAE, on complete rows that lose theirs in the same way.
#pragma once

#include "models/autoencoder.hpp"

namespace fillnet {

class ImputeLm : public AutoencoderModel {
 public:
  using AutoencoderModel::AutoencoderModel;

 private:
  const std::vector<int>& hidden_widths(const Recipe& recipe) const override { return recipe.adae; }
  void train(const Job&, Denoiser& adae) override;
};

}  // namespace fillnet
