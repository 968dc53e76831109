// The distributions that the heads' outputs stand for, in fp64.
#pragma once

#include <vector>

#include "kernels/table_head.hpp"
#include "tests/kernels/cases/reference.hpp"

namespace fillnet::testing::reference {

inline std::vector<double> softmax(std::vector<double> logits) {
  double total = 0;
  for (double& logit : logits) total += logit = std::exp(logit);
  for (double& logit : logits) logit /= total;
  return logits;
}

// The first entry at which the running total of the chances passes a uniform draw.
inline int pick(const std::vector<double>& chances, uint32_t word) {
  int index = 0;
  for (double total = chances[0]; total <= uniform(word); total += chances.at(index)) ++index;
  return index;
}

struct Mixture {
  Mixture(const std::vector<double>& outputs, double fill, double least_spread)
      : weights(softmax({outputs.begin(), outputs.begin() + kGaussians})),
        centres{fill - 1. / 2, -1. / 6, fill + 1. / 6, 1. / 2} {
    for (int k = 0; k < kGaussians; ++k) {
      centres[k] += outputs[kGaussians + k];
      spreads[k] = least_spread + std::exp(outputs[2 * kGaussians + k] - 0.5);
    }
  }

  double mean() const {
    return sum(kGaussians, [&](int k) { return weights[k] * centres[k]; });
  }

  // Without the constant factor of a Gaussian.
  double density(double y) const {
    return sum(kGaussians, [&](int k) {
      const double u = (y - centres[k]) / spreads[k];
      return weights[k] * std::exp(-u * u / 2) / spreads[k];
    });
  }

  double share_below(double y) const {
    return sum(kGaussians, [&](int k) {
      return weights[k] * std::erfc((centres[k] - y) / spreads[k] / std::numbers::sqrt2) / 2;
    });
  }

  std::vector<double> weights;
  std::array<double, kGaussians> centres, spreads{};
};

}  // namespace fillnet::testing::reference
