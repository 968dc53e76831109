// The thesis's benchmark denoising autoencoder: in training every cell is hidden with the same
// chance, however the data lost its own.
#pragma once

#include "missingness/holes.hpp"
#include "models/autoencoder.hpp"
#include "models/denoiser.hpp"

namespace fillnet {

class Dae : public AutoencoderModel {
 public:
  static constexpr const char* kNetworkName = "denoiser";

  using AutoencoderModel::AutoencoderModel;

  // The thesis's "DAE true": `fit` will hide these cells instead, one mask for each complete row.
  void train_with(Holes true_holes) { true_holes_ = std::move(true_holes); }

 protected:
  // Trains the denoiser. `share` is Stage's.
  void denoise(const std::string& name, const Job&, const Corruption&, double share = 1);

 private:
  std::vector<int> widths(const Recipe&, int features) const override;
  std::vector<int> saved_widths(const Tensors&) const override;
  void build(const std::vector<int>& widths, int batch, Random) override;
  void train(const Job&) override;
  Matrix<float> best_guess(Operand features) override;
  void save_network(Tensors&) const override;
  void load_network(const Tensors&) override;

  std::unique_ptr<Denoiser> denoiser_;
  std::optional<Holes> true_holes_;
};

}  // namespace fillnet
