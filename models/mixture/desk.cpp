#include "models/mixture/desk.hpp"

namespace fillnet::mixture {
namespace {

std::string prefix_of_drawers(const Tensors& weights) {
  const auto next = weights.lower_bound(kForDraws);
  return next != weights.end() && next->first.starts_with(kForDraws) ? kForDraws : "";
}

int count_members(const Layout& layout, const Tensors& weights, const std::string& prefix) {
  return Trunk::design_in(layout, weights, Network::name(prefix)).members;
}

}  // namespace

Ensemble make_ensemble(Stream& stream, const Layout& layout, const Tensors& weights,
                       const std::string& prefix) {
  Ensemble ensemble;
  for (int index = 0, count = count_members(layout, weights, prefix); index < count; ++index)
    ensemble.emplace_back(stream, layout, weights, prefix, index);
  return ensemble;
}

int count_desks(const Layout& layout, const Tensors& weights, int threads) {
  constexpr double kMostBytes = 128 << 20;  // of all the desks
  constexpr double kWorkForAThread = 8e7;   // the multiply-adds of a pass that keep one more busy
  if (layout.schema.image) return 1;
  const Trunk::Design design = Trunk::design_in(layout, weights, Network::name(""));
  const double rows = Member::batch_rows(layout);
  const double multiply_adds = Trunk::multiply_adds(design);
  const double units =
      design.inputs + design.outputs + design.blocks * (1. * design.width + design.block_width);
  const double bytes = (design.members + 1) * 8 * (multiply_adds + rows * units);
  const auto desks = static_cast<int>(std::min<double>(threads, kMostBytes / bytes));
  return desks > std::max(rows * multiply_adds / kWorkForAThread, 1.) ? desks : 1;
}

Desk::Desk(std::shared_ptr<Stream> stream, const Layout& layout, const Tensors& weights)
    : stream_(std::move(stream)),
      layout_(layout),
      weights_(weights),
      drawer_prefix_(prefix_of_drawers(weights)),
      drawer_count_(count_members(layout, weights, drawer_prefix_)) {}

Ensemble& Desk::members() {
  if (members_.empty()) members_ = make_ensemble(*stream_, layout_, weights_, "");
  return members_;
}

Member& Desk::drawer(int index) {
  index %= drawer_count_;
  if (drawer_prefix_.empty() && !members_.empty()) return members_[index];
  if (!drawer_ || drawer_index_ != index)
    drawer_.emplace(*stream_, layout_, weights_, drawer_prefix_, index);
  drawer_index_ = index;
  return *drawer_;
}

Matrix<const float> Desk::reaches() {
  if (!reaches_ && weights_.contains(kReaches))
    reaches_ = upload_row(*stream_, floats(weights_, kReaches, {layout_.numbers()}));
  return reaches_;
}

}  // namespace fillnet::mixture
