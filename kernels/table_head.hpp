// What a network's outputs say about a table's cells: their loss, its gradient, and random draws.
//
// A category has a softmax over its levels:   loss = -log p[y]     dloss/dz = p - onehot(y)
//
// A number has a mixture of Gaussians, with weights w = softmax(a), centres c and spreads s. With
// u = (y - c) / s, and r the share of the density at y that each Gaussian gives,
//
//   loss = -log sum(w exp(-u^2 / 2) / s)
//   dloss/da = w - r        dloss/dc = -r u / s        dloss/ds = r (1 - u^2) / s
//
// to which is added the squared error of the mixture's mean m = sum(w c), as that is the best
// guess:
//
//   dloss/da = 2 (m - y) w (c - m)        dloss/dc = 2 (m - y) w
//
// Its absolute error has the sign of m - y in place of 2 (m - y).
//
// Bound by the exponentials: twelve for each hidden number.
#pragma once

#include "kernels/backend.hpp"
#include "kernels/matrix.hpp"
#include "kernels/random.hpp"

namespace fillnet {

inline constexpr int kGaussians = 4;
inline constexpr int kOutputsPerNumber = 3 * kGaussians;
inline constexpr float kRealWeight = 0.1f;
inline constexpr float kNoLimit = 1e30f;

struct LossWeights {
  float likelihood = 1;
  float squared_error = 0;
  float absolute_error = 0;
  float category = 1;

  // A narrow Gaussian that misses has a huge gradient. Each number's is scaled down to this.
  float most_gradient = kNoLimit;
};

struct GaussianMixture {
  float weight[kGaussians], centre[kGaussians], spread[kGaussians];
  float least_spread;

  // output(i) is the i-th of the number's outputs. Half of the centres start from the Gaussian
  // fill; the others are free to sit on a spike.
  template <class Output>
  FILLNET_HOST_DEVICE GaussianMixture(Output output, float fill, float least)
      : least_spread(least) {
    float largest = output(0);
    FILLNET_UNROLL for (int k = 1; k < kGaussians; ++k) largest = at_least(output(k), largest);
    float total = 0;
    FILLNET_UNROLL for (int k = 0; k < kGaussians; ++k) {
      total += weight[k] = fast_exp(output(k) - largest);
      const float apart = static_cast<float>(k) / (kGaussians - 1) - 0.5f;
      centre[k] = output(kGaussians + k) + apart + (k % 2 == 0 ? fill : 0);
      spread[k] = least + fast_exp(at_most(output(2 * kGaussians + k), 8) - 0.5f);
    }
    FILLNET_UNROLL for (float& share : weight) share /= total;
  }

  FILLNET_HOST_DEVICE float mean() const {
    float sum = 0;
    FILLNET_UNROLL for (int k = 0; k < kGaussians; ++k) sum += weight[k] * centre[k];
    return sum;
  }

  // Returns the loss, and calls put(i, its gradient for output i).
  template <class Put>
  FILLNET_HOST_DEVICE float loss(float y, const LossWeights& weights, Put put) const {
    float u[kGaussians];
    float nearest = kNoLimit;
    FILLNET_UNROLL for (int k = 0; k < kGaussians; ++k) {
      u[k] = (y - centre[k]) / spread[k];
      nearest = at_most(u[k] * u[k] / 2, nearest);
    }
    float r[kGaussians];
    float density = 0;  // times e^nearest, so that it cannot underflow
    FILLNET_UNROLL for (int k = 0; k < kGaussians; ++k) {
      density += r[k] = (weight[k] + 1e-20f) * fast_exp(nearest - u[k] * u[k] / 2) / spread[k];
    }

    float gradient[kOutputsPerNumber];
    FILLNET_UNROLL for (int k = 0; k < kGaussians; ++k) {
      r[k] /= density;
      gradient[k] = weight[k] - r[k];
      gradient[kGaussians + k] = -r[k] * u[k] / spread[k];
      gradient[2 * kGaussians + k] = r[k] * (1 - u[k] * u[k]) * (1 - least_spread / spread[k]);
    }
    float largest = weights.most_gradient;
    FILLNET_UNROLL for (const float part : gradient) largest = at_least(fabsf(part), largest);
    const float scale = weights.likelihood * (weights.most_gradient / largest);

    const float m = mean();
    const float pull =
        2 * weights.squared_error * (m - y) + copysignf(weights.absolute_error, m - y);
    FILLNET_UNROLL for (int k = 0; k < kGaussians; ++k) {
      put(k, scale * gradient[k] + pull * weight[k] * (centre[k] - m));
      put(kGaussians + k, scale * gradient[kGaussians + k] + pull * weight[k]);
      put(2 * kGaussians + k, scale * gradient[2 * kGaussians + k]);
    }
    return weights.likelihood * (nearest - fast_log(density)) +
           weights.squared_error * (m - y) * (m - y) + weights.absolute_error * fabsf(m - y);
  }

  // From the nearest of the Gaussians that have real weight, in its spreads.
  FILLNET_HOST_DEVICE float distance(float y) const {
    float nearest = kNoLimit;
    FILLNET_UNROLL for (int k = 0; k < kGaussians; ++k) {
      if (weight[k] >= kRealWeight) nearest = at_most(fabsf(y - centre[k]) / spread[k], nearest);
    }
    return nearest;
  }

  // A Gaussian that a row has no use for gets no gradient but on its weight, which never quite
  // reaches 0. So it lies anywhere, and is picked now and then. A draw at a distance beyond `reach`
  // is taken from the heaviest Gaussian instead.
  FILLNET_HOST_DEVICE float draw(uint32_t which, uint32_t where, float reach) const {
    float rest = to_uniform(which);
    float picked = 0;
    float heaviest = 0;
    float most_weight = 0;
    FILLNET_UNROLL for (int k = 0; k < kGaussians; ++k) {
      const float y = centre[k] + spread[k] * to_normal(where);
      if (rest >= 0) picked = y;
      rest -= weight[k];
      if (weight[k] > most_weight) heaviest = y;
      most_weight = at_least(weight[k], most_weight);
    }
    return distance(picked) > reach ? heaviest : picked;
  }
};

struct Softmax {
  const float* logits;
  int levels;
  float log_total;

  FILLNET_HOST_DEVICE Softmax(const float* first, int count) : logits(first), levels(count) {
    float largest = logits[0];
    for (int i = 1; i < levels; ++i) largest = at_least(logits[i], largest);
    float total = 0;
    for (int i = 0; i < levels; ++i) total += fast_exp(logits[i] - largest);
    log_total = largest + fast_log(total);
  }

  FILLNET_HOST_DEVICE float chance(int level) const { return fast_exp(logits[level] - log_total); }

  template <class Put>
  FILLNET_HOST_DEVICE float loss(int y, float weight, Put put) const {
    for (int i = 0; i < levels; ++i) put(i, weight * (chance(i) - (i == y ? 1.f : 0.f)));
    return weight * (log_total - logits[y]);
  }

  FILLNET_HOST_DEVICE int draw(uint32_t word) const {
    int level = 0;
    float rest = to_uniform(word) - chance(0);
    while (rest >= 0 && level + 1 < levels) rest -= chance(++level);
    return level;
  }
};

// A batch of outputs. A row's cells are its numbers and then its categories.
struct TableHead {
  Matrix<const float> outputs;
  Matrix<const float> filled;         // by GaussianFill; one column for each number
  Matrix<const float> least_spreads;  // one row, an entry for each number
  Matrix<const int> first_outputs;    // one row: where each cell's outputs start, then their count
  Matrix<const float> reaches;        // optional, for draws: one row, an entry for each number

  constexpr int numbers() const { return filled.cols; }
  constexpr int first_output(int cell) const { return first_outputs[0][cell]; }

  FILLNET_HOST_DEVICE GaussianMixture number(int row, int cell) const {
    const float* const first = outputs[row] + first_output(cell);
    return {[first](int i) { return first[i]; }, filled[row][cell], least_spreads[0][cell]};
  }

  FILLNET_HOST_DEVICE Softmax category(int row, int cell) const {
    return {outputs[row] + first_output(cell), first_output(cell + 1) - first_output(cell)};
  }
};

// The loss summed over the cells that have a target, and averaged over a member's rows.
struct TableLoss {
  TableHead head;
  Matrix<const float> targets;
  LossWeights weights;
  Operand gradients;
  float* row_losses = nullptr;  // added to
};

void run_on_cpu(const TableLoss&, Share);
void run_on_gpu(const TableLoss&, Gpu&);

}  // namespace fillnet
