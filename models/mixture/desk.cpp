#include "models/mixture/desk.hpp"

namespace fillnet::mixture {

std::string prefix_of_drawers(const Tensors& weights) {
  const auto next = weights.lower_bound(kForDraws);
  return next != weights.end() && next->first.starts_with(kForDraws) ? kForDraws : "";
}

int count_members(const Layout& layout, const Tensors& weights, const std::string& prefix) {
  return Trunk::design_in(layout, weights, Network::name(prefix)).members;
}

Ensemble make_ensemble(Stream& stream, const Layout& layout, const Tensors& weights,
                       const std::string& prefix) {
  Ensemble ensemble;
  for (int index = 0, count = count_members(layout, weights, prefix); index < count; ++index)
    ensemble.emplace_back(stream, layout, weights, prefix, index);
  return ensemble;
}

Ensemble& Desk::members() {
  if (members_.empty()) members_ = make_ensemble(*stream_, layout_, weights_, "");
  return members_;
}

Member& Desk::drawer(int index) {
  const std::string prefix = prefix_of_drawers(weights_);
  index %= count_members(layout_, weights_, prefix);
  if (prefix.empty() && !members_.empty()) return members_[index];
  if (!drawer_ || drawer_index_ != index)
    drawer_.emplace(*stream_, layout_, weights_, prefix, index);
  drawer_index_ = index;
  return *drawer_;
}

Matrix<const float> Desk::reaches() {
  if (!reaches_ && weights_.contains(kReaches))
    reaches_ = upload_row(*stream_, floats(weights_, kReaches, {layout_.numbers()}));
  return reaches_;
}

}  // namespace fillnet::mixture
