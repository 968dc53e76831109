// A variational autoencoder as an imputer. The best guess decodes the mean of a row's code; a draw
// decodes a random code, and adds the noise that the code does not account for.
#pragma once

#include "models/autoencoder.hpp"
#include "models/variational.hpp"

namespace fillnet {

class Vae : public AutoencoderModel {
 public:
  using AutoencoderModel::AutoencoderModel;

  bool can_draw() const override { return true; }
  void draw(Data&, int index, uint64_t seed) override;

  // A random code and no further noise, which is how the thesis fills.
  void fill_from_random_code(Data&, Random);

 private:
  std::vector<int> widths(const Recipe&, int features) const override;
  std::vector<int> saved_widths(const Tensors&) const override;
  void build(const std::vector<int>& widths, int batch, Random) override;
  void train(const Job&) override;
  Matrix<float> best_guess(Operand features) override { return network_->forward(features, {}); }
  void save_network(Tensors&) const override;
  void load_network(const Tensors&) override;

  std::function<Matrix<float>(Operand)> passes(std::optional<Random> noise);
  void measure_spreads(const Job&);
  std::vector<double> mean_squares(const Data& truth, const Data& holed, std::optional<Random>);

  std::unique_ptr<VariationalMlp> network_;
  std::vector<double> spreads_;  // of each feature's noise
};

}  // namespace fillnet
