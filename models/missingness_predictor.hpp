// imputeLM's model of how data goes missing: for a row, the chance that each cell is observed.
//
// A network that saw the holes would merely point at them. So it reads the code of a PDAE, an
// autoencoder trained to give a row the same code with holes as without.
#pragma once

#include "models/denoiser.hpp"
#include "models/mask_network.hpp"

namespace fillnet {

class MissingnessPredictor {
 public:
  MissingnessPredictor(Trainer&, const Encoding&, const Recipe&);

  // Algorithm 1, lines 3-14, on the features of complete rows. `share` is Stage's. It does nothing
  // if the recipe has no encoder.
  void train_encoder(Matrix<float> complete, const RowSplit&, double share);

  // Lines 15-25, on the data's incomplete rows.
  void train_predictor(const Data&, const std::vector<int>& incomplete, double share);

  // Line 31, for all the rows at once: neither network changes any more.
  Buffer<float> keep_chances(Matrix<float> complete);

  // Schedule::work of the two stages on so many rows.
  double encoder_work(size_t rows) const;
  double predictor_work(size_t rows) const;

 private:
  Operand encode(Operand rows);

  Trainer& trainer_;
  Stream& stream_;
  const Recipe& recipe_;
  const Encoding& encoding_;
  std::optional<Denoiser> pdae_;
  std::unique_ptr<MaskNetwork> network_;
};

}  // namespace fillnet
