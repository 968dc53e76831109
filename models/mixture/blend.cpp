#include "models/mixture/blend.hpp"

#include "models/mixture/knob.hpp"

namespace fillnet::mixture {
namespace {

// Least squares for w in: truth = from + w (to - from).
struct Regression {
  double xx = 0, xy = 0, count = 0;

  void add(double from, double to, double truth) {
    xx += (to - from) * (to - from);
    xy += (to - from) * (truth - from);
    ++count;
  }

  // As if there were `cells` more that called for the weight `prior`.
  double weight(double prior, double cells) const {
    const double own = xx > 0 ? std::clamp(xy / xx, -1., 2.) : prior;
    return (count * own + cells * prior) / (count + cells);
  }
};

// One column's held-out cells are few, so its weight is drawn towards the mean of all the columns'.
std::vector<float> weights_from(const std::vector<Regression>& cells) {
  double total = 0;
  double count = 0;
  for (const Regression& cell : cells) {
    total += cell.count * cell.weight(0, 1e-9);
    count += cell.count;
  }
  const double common = std::max(total / (count + 20), 0.);
  std::vector<float> weights;
  weights.reserve(cells.size());
  for (const Regression& cell : cells) {
    weights.push_back(knob("BLEND", 1.f) * static_cast<float>(std::clamp(
                                               cell.weight(common, knob("BPRIOR", 300.)), 0., 1.)));
  }
  return weights;
}

std::vector<float> level_shares(const Data& data, int column) {
  std::vector<int> counts(data.schema.levels[column]);
  int total = 0;
  for (int row = 0; row < data.rows(); ++row) {
    if (is_hole(data[row][column])) continue;
    ++counts[static_cast<int>(data[row][column])];
    ++total;
  }
  std::vector<float> shares;
  shares.reserve(counts.size());
  for (const int count : counts)
    shares.push_back(static_cast<float>(count / std::max<double>(total, 1)));
  return shares;
}

}  // namespace

Blend::Blend(const Layout& layout) : layout_(layout), first_slots_{0} {
  for (int cell = 0; cell < layout.cells(); ++cell)
    first_slots_.push_back(slots() + std::max(layout.levels(cell), 1));
}

Blend::Blend(const Layout& layout, const Data& data, std::span<const Attempt> attempts)
    : Blend(layout) {
  usual_.resize(slots());
  for (int cell = layout.numbers(); cell < layout.cells(); ++cell) {  // a scaled number's mean is 0
    if (layout.levels(cell) > 0)
      std::ranges::copy(level_shares(data, layout.columns[cell]),
                        usual_.begin() + first_slot(cell));
  }

  std::vector<Regression> regressions(layout.cells());
  for (const auto& [cell, level, truth, network, gaussian] : attempts) {
    if (cell < layout.numbers()) regressions[cell].add(network, gaussian, truth);
  }
  to_gaussian_ = weights_from(regressions);
  if (knob("FORCE", 0)) to_gaussian_.assign(layout.cells(), 1);

  regressions.assign(layout.cells(), {});
  for (const auto& [cell, level, truth, network, gaussian] : attempts) {
    if (layout.schema.image) break;  // a pixel's sigmoid cannot stray far
    regressions[cell].add(after_gaussian(cell, network, gaussian), usual_[first_slot(cell) + level],
                          truth);
  }
  for (int cell = layout.numbers(); cell < layout.cells(); ++cell)
    regressions[cell].count /= std::max(layout.levels(cell), 1);
  to_usual_ = weights_from(regressions);
}

Blend::Blend(const Layout& layout, const Tensors& tensors) : Blend(layout) {
  usual_ = floats(tensors, "blend.usual", {slots()});
  to_gaussian_ = floats(tensors, "blend.to_gaussian", {layout.cells()});
  to_usual_ = floats(tensors, "blend.to_usual", {layout.cells()});
}

void Blend::save(Tensors& tensors) const {
  tensors["blend.usual"] = {{slots()}, usual_};
  tensors["blend.to_gaussian"] = {{layout_.cells()}, to_gaussian_};
  tensors["blend.to_usual"] = {{layout_.cells()}, to_usual_};
}

float Blend::after_gaussian(int cell, float network, float gaussian) const {
  return cell < layout_.numbers() ? std::lerp(network, gaussian, to_gaussian_[cell]) : network;
}

void Blend::apply(int cell, float* slots, float gaussian) const {
  if (to_gaussian_[cell] == 0 && to_usual_[cell] == 0) return;
  for (int slot = first_slot(cell); slot < first_slot(cell + 1); ++slot, ++slots) {
    *slots = std::lerp(after_gaussian(cell, *slots, gaussian), usual_[slot], to_usual_[cell]);
  }
}

double Blend::guess(int cell, const float* slots) const {
  const int levels = layout_.levels(cell);
  if (levels == 0) return layout_.scaling.from_network(layout_.columns[cell], *slots);
  return static_cast<double>(std::max_element(slots, slots + levels) - slots);
}

}  // namespace fillnet::mixture
