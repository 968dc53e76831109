// The default method. An ensemble of networks learns to predict any cell of a row from any others,
// by hiding cells that are observed. docs/mixture.md describes it.
#pragma once

#include <optional>

#include "models/mixture/blend.hpp"
#include "models/mixture/member.hpp"
#include "models/mixture/plan.hpp"

namespace fillnet::mixture {

class Mixture : public Model {
 public:
  Mixture(Schema schema, const DeviceOptions& device)
      : schema_(std::move(schema)), device_(device) {}

  std::vector<HeldOutCell> fit(const Data&, const Settings&, const Monitor&) override;
  std::vector<double> foreseen_errors(const Data&) override;
  void fill(Data&) override;
  bool can_draw() const override { return true; }
  void draw(Data&, int index, uint64_t seed) override;
  bool draws_too_alike(int count) const override;
  Tensors save() const override;
  void load(const Tensors&) override;

 private:
  void forget();  // all that is on the stream
  void make_members();
  Ensemble& drawers() { return for_draws_.empty() ? members_ : for_draws_; }

  Schema schema_;
  DeviceOptions device_;
  std::optional<Layout> layout_;
  std::optional<Stream> stream_;
  Tensors weights_;
  Ensemble members_;
  Ensemble for_draws_;     // with Settings::also_draws
  Buffer<float> reaches_;  // empty unless the drawers trained on resamples
  std::optional<Blend> blend_;
};

}  // namespace fillnet::mixture
