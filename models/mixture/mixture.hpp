// The default method. An ensemble of networks learns to predict any cell of a row from any others,
// by hiding cells that are observed. docs/mixture.md describes it.
#pragma once

#include <optional>

#include "models/mixture/blend.hpp"
#include "models/mixture/desk.hpp"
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
  void plan_desks();  // and opens the first
  void open_desk();

  // Calls work(desk, rows, cells) for each batch of these rows, on several threads where that pays.
  template <class Work>
  void share_out(const Data&, std::span<const int> rows, const Work&);

  Schema schema_;
  DeviceOptions device_;
  std::optional<Layout> layout_;
  std::shared_ptr<Stream> stream_;
  Tensors weights_;
  std::deque<Desk> desks_;
  int most_desks_ = 1;  // if there may be several, each has one thread
  std::optional<Blend> blend_;
};

}  // namespace fillnet::mixture
