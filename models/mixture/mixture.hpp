// The default method. An ensemble of networks learns to predict any cell of a row from any others,
// by hiding cells that are observed. docs/mixture.md describes it.
#pragma once

#include <deque>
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
  void fill(Data&) override;
  bool can_draw() const override { return true; }
  void draw(Data&, int index, uint64_t seed) override;
  Tensors save() const override;
  void load(const Tensors&) override;

 private:
  // Returns the rows that each member held out.
  RowLists train(const Data&, const Plan&, const Settings&, const Monitor&);
  void make_members();

  Schema schema_;
  DeviceOptions device_;
  std::optional<Layout> layout_;
  std::optional<Stream> stream_;
  Tensors weights_;
  std::deque<Member> members_;
  std::optional<Blend> blend_;
};

}  // namespace fillnet::mixture
