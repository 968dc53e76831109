#include "models/mixture/blend.hpp"

namespace fillnet::mixture {
namespace {

// Least squares for w in: truth = from + w (to - from).
class Regression {
 public:
  void add(double from, double to, double truth) {
    const double x = to - from;
    const double y = truth - from;
    xx_ += x * x;
    xy_ += x * y;
    yy_ += y * y;
    xxxx_ += x * x * x * x;
    ++count_;
  }

  double weight() const { return xx_ > 0 ? xy_ / xx_ : 0; }

  // One over the variance of the weight. It is low, too, if a few cells decide the fit.
  double precision() const {
    if (!(xxxx_ > 0) || count_ < 2) return 0;
    const double noise = std::max(yy_ - xy_ * weight(), 0.) / (count_ - 1) / xx_;
    const double deciding_cells = xx_ * xx_ / xxxx_;
    return 1 / (noise + 1 / (deciding_cells * deciding_cells));
  }

 private:
  double xx_ = 0, xy_ = 0, yy_ = 0, xxxx_ = 0, count_ = 0;
};

// A column's own weight is drawn towards the one that all columns have in common, and that one
// towards zero, each as far as it is uncertain.
std::vector<float> weights_from(const std::vector<Regression>& cells) {
  constexpr double kColumnVariance = 0.03;
  constexpr double kCommonVariance = 0.1;
  double sum = 0;
  double total = 1 / kCommonVariance;
  for (const Regression& cell : cells) {
    const double trust = cell.precision() / (1 + cell.precision() * kColumnVariance);
    sum += trust * cell.weight();
    total += trust;
  }
  const double common = sum / total;

  std::vector<float> weights;
  weights.reserve(cells.size());
  for (const Regression& cell : cells) {
    const double own_share = 1 - 1 / (1 + cell.precision() * kColumnVariance);
    weights.push_back(
        static_cast<float>(std::clamp(std::lerp(common, cell.weight(), own_share), 0., 1.)));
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

  regressions.assign(layout.cells(), {});
  for (const auto& [cell, level, truth, network, gaussian] : attempts) {
    if (layout.schema.image) break;  // a pixel's sigmoid cannot stray far
    regressions[cell].add(after_gaussian(cell, network, gaussian), usual_[first_slot(cell) + level],
                          truth);
  }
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
