// Normalisation of each channel over a group of pixels: those of the whole batch (batch norm) or of
// one image (instance norm). With m() the mean over the group:
//
//   n = (x - m(x)) r      r = 1 / sqrt(variance(x) + epsilon)      y = leaky ReLU(gain n + bias)
//
// The derivative of gain n is symmetric, so one kernel takes a gradient d back and a tangent t
// forward:
//
//   J d = gain r P(d)     P(d) = d - m(d) - n m(d n)
//
// A gradient penalty also needs the slopes of F = sum of d (J t), since J depends on x:
//
//   dF/dx = -gain r^2 (n A + m(t n) P(d) + m(d n) P(t))      A = m(d t) - m(d) m(t) - m(d n) m(t n)
//   dF/dgain = r A count
//
// The sums come from PixelSums. Memory-bound.
#pragma once

#include "kernels/image_shape.hpp"
#include "kernels/layer_norm.hpp"

namespace fillnet {

// A value for each channel: in one row that all the images share, or in a row for each.
constexpr const float* of_image(Matrix<const float> values, int image) {
  return values[values.rows == 1 ? 0 : image];
}

// The sums of some d and of d n over each group.
struct GroupSums {
  Matrix<const float> sums, products;
  float share = 0;  // one over the group's count of pixels

  struct Means {
    float d, d_n;

    constexpr float project(float value, float n) const { return value - d - n * d_n; }
  };

  constexpr Means at(int image, int channel) const {
    return {share * of_image(sums, image)[channel], share * of_image(products, image)[channel]};
  }
};

// Turns the sums of x and x^2 into means and variances, in place. If there are running statistics,
// they move a tenth of the way to these, with the variance unbiased as in PyTorch.
struct Moments {
  float count = 0;
  Matrix<float> means, variances;
  Matrix<float> running_means, running_variances;

  constexpr void at(int group, int channel) const {
    const float mean = means[group][channel] / count;
    const float variance = at_least(variances[group][channel] / count - mean * mean, 0);
    means[group][channel] = mean;
    variances[group][channel] = variance;
    if (!running_means) return;
    const float unbiased = variance * count / at_least(count - 1, 1);
    running_means.data[channel] += 0.1f * (mean - running_means.data[channel]);
    running_variances.data[channel] += 0.1f * (unbiased - running_variances.data[channel]);
  }
};

// In the next three, images have one type, one member and a row each, and their channels are a
// multiple of kChannelMultiple.
struct Normalise {
  Matrix<const float> means, variances, gain, bias;
  float leak = 1;
  Operand values;  // x in, n out
  Operand output;

  constexpr float activated(float n, float gain_at, float bias_at) const {
    const float z = gain_at * n + bias_at;
    return z > 0 ? z : leak * z;
  }
};

// output = J d. A share of zero gives the derivative for fixed statistics.
struct NormaliseBackward {
  Matrix<const float> variances, gain;
  Operand normalised;
  Operand d;
  GroupSums d_sums;
  bool add_to_output = false;
  Operand output;
};

// For instance norm alone: the sums have a row for each image.
struct NormaliseSecondOrder {
  Matrix<const float> variances, gain;
  Operand normalised;
  Operand d, t;
  GroupSums d_sums, t_sums;
  Matrix<const float> d_t_sums;
  Operand input_gradient;        // dF/dx
  Matrix<float> gain_gradients;  // dF/dgain, for each image

  // dF/dx is linear in n, d and t.
  struct Terms {
    float of_n, of_d, of_t, constant;
    float gain_gradient;

    constexpr float at(float n, float d, float t) const {
      return of_n * n + of_d * d + of_t * t + constant;
    }
  };

  FILLNET_HOST_DEVICE Terms terms(int image, int channel) const {
    const auto [m_d, m_dn] = d_sums.at(image, channel);
    const auto [m_t, m_tn] = t_sums.at(image, channel);
    const float a = d_sums.share * d_t_sums[image][channel] - m_d * m_t - m_dn * m_tn;
    const float r = inverse_spread(variances[image][channel]);
    const float scale = -gain.data[channel] * r * r;
    return {scale * (a - 2 * m_dn * m_tn), scale * m_tn, scale * m_dn,
            -scale * (m_tn * m_d + m_dn * m_t), r * a / d_sums.share};
  }
};

void run_on_cpu(const Moments&, Share);
void run_on_gpu(const Moments&, Gpu&);
void run_on_cpu(const Normalise&, Share);
void run_on_gpu(const Normalise&, Gpu&);
void run_on_cpu(const NormaliseBackward&, Share);
void run_on_gpu(const NormaliseBackward&, Gpu&);
void run_on_cpu(const NormaliseSecondOrder&, Share);
void run_on_gpu(const NormaliseSecondOrder&, Gpu&);

}  // namespace fillnet
