// A denoising autoencoder: it learns to restore complete rows from corrupted copies of them.
//
// The thesis's PDAE, ADAE and benchmark DAE are all this. They differ in their widths, in which
// cells they hide, and in what they put there.
#pragma once

#include "engine/mlp.hpp"
#include "models/corruption.hpp"

namespace fillnet {

// The rows of a forward pass outside training.
inline constexpr int kFillRows = 256;

class Denoiser {
 public:
  // The widths include the input and the output. `batch` is the size of a training step.
  Denoiser(Stream&, const Encoding&, const std::string& name, const std::vector<int>& widths,
           int batch, Random);

  // One step on a batch of `rows`, the features of complete rows.
  void step(const Step&, Matrix<const float> rows, const Corruption&);

  Mlp& network() { return network_; }
  const Mlp& network() const { return network_; }

 private:
  Stream& stream_;
  Mlp network_;
  CorruptedBatch batch_;
};

}  // namespace fillnet
