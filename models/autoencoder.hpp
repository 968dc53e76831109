// What imputeLM and the DAE share: they train a denoiser on the complete rows, and fill holes by
// one pass through it.
#pragma once

#include <optional>

#include "models/denoiser.hpp"
#include "models/recipe.hpp"

namespace fillnet {

class AutoencoderModel : public Model {
 public:
  AutoencoderModel(Schema schema, const DeviceOptions& device)
      : schema_(std::move(schema)), device_(device) {}

  std::vector<HeldOutCell> fit(const Data&, const Settings&, const Monitor&) override;
  std::vector<HeldOutCell> fit(const Data&, const Recipe&, uint64_t seed, const Monitor&);
  void fill(Data& data) override { denoiser_.value().fill(data); }
  Tensors save() const override;
  void load(const Tensors&) override;

 protected:
  struct Job {
    const Data& data;
    const Recipe& recipe;
    const Encoding& encoding;
    Trainer& trainer;
    Matrix<float> complete;  // the features of the complete rows
    const RowSplit& split;   // of those rows
  };

  virtual const std::vector<int>& hidden_widths(const Recipe&) const = 0;
  virtual void train(const Job&, Denoiser&) = 0;

 private:
  Schema schema_;
  DeviceOptions device_;
  std::optional<Encoding> encoding_;
  std::optional<Stream> stream_;
  std::optional<Denoiser> denoiser_;
};

// The thesis's benchmark: every cell is hidden with the same chance, however the data lost its own.
class Dae : public AutoencoderModel {
 public:
  using AutoencoderModel::AutoencoderModel;

 private:
  const std::vector<int>& hidden_widths(const Recipe& recipe) const override { return recipe.dae; }
  void train(const Job&, Denoiser&) override;
};

}  // namespace fillnet
