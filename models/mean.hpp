// The baseline: every hole gets its column's mean, or its commonest category.
#pragma once

#include "models/model.hpp"

namespace fillnet {

class Mean : public Model {
 public:
  explicit Mean(Schema schema) : schema_(std::move(schema)) {}

  std::vector<HeldOutCell> fit(const Data&, const Settings&, const Monitor&) override;
  void fill(Data&) override;
  Tensors save() const override;
  void load(const Tensors&) override;

 private:
  Schema schema_;
  std::vector<double> typical_;
};

}  // namespace fillnet
