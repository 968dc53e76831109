// A denoising autoencoder: it learns to restore complete rows from corrupted copies of them.
//
// The thesis's PDAE, ADAE and benchmark DAE are all this. They differ in their widths, in which
// cells they hide, and in what they put there.
#pragma once

#include "engine/mlp.hpp"
#include "engine/trainer.hpp"
#include "models/encoding.hpp"

namespace fillnet {

struct Corruption {
  Matrix<const float> keep_chances;  // optional: for each cell of each row of the data
  float least_hole_chance = 0;
  Distribution placeholder;
};

class Denoiser {
 public:
  // The widths include the input and the output. `batch` is the size of a training step.
  Denoiser(Stream&, const Encoding&, const std::string& name, const std::vector<int>& widths,
           int batch, Random);

  // One step on a batch of `rows`, the features of complete rows.
  void step(const Step&, Matrix<const float> rows, const Corruption&);

  // Fills holes from one forward pass, with zeros in their place.
  void fill(Data&);

  Mlp& network() { return network_; }
  const Mlp& network() const { return network_; }

 private:
  static constexpr int kFillRows = 256;

  Stream& stream_;
  const Encoding& encoding_;
  Mlp network_;
  Buffer<int> cell_of_feature_;
  Buffer<float> clean_, chances_, mask_;
  OperandBuffer corrupted_;
};

}  // namespace fillnet
