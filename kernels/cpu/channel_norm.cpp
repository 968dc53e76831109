// What depends on the channel alone is worked out once for an image, before the loop over pixels.
#include "kernels/channel_norm.hpp"

#include "kernels/cpu/loops.hpp"

namespace fillnet {
namespace {

template <class Body>
void for_each_image(Share share, Operand images, const Body& body) {
  cpu::with_type(images, [&](auto typed) {
    cpu::for_each_block(share, typed, 1, [&](int, int image, int) { body(typed, image); });
  });
}

// Calls body(index in the image, channel).
template <class Body>
void for_each_value(int values, int channels, const Body& body) {
  for (ptrdiff_t first = 0; first < values; first += channels) {
#pragma GCC ivdep
    for (ptrdiff_t channel = 0; channel < channels; ++channel) body(first + channel, channel);
  }
}

float* inverse_spreads(Matrix<const float> variances, int image) {
  float* const r = cpu::scratch<float>(variances.cols);
  const float* const from = of_image(variances, image);
  for_each_value(1, variances.cols, [=](auto, auto c) { r[c] = inverse_spread(from[c]); });
  return r;
}

}  // namespace

void run_on_cpu(const Moments& k, Share share) {
  cpu::for_each_row(share, k.means, [&](int, int group) {
    for (int channel = 0; channel < k.means.cols; ++channel) k.at(group, channel);
  });
}

void run_on_cpu(const Normalise& k, Share share) {
  for_each_image(share, k.values, [&]<class T>(Matrix<T> values, int image) {
    const float* const r = inverse_spreads(k.variances, image);
    const float* const mean = of_image(k.means, image);
    T* const x = values[image];
    T* const y = k.output.as<T>()[image];
    for_each_value(values.cols, k.gain.cols, [=](auto i, auto c) {
      const float n = (x[i] - mean[c]) * r[c];
      x[i] = n;
      y[i] = k.activated(n, k.gain.data[c], k.bias.data[c]);
    });
  });
}

void run_on_cpu(const NormaliseBackward& k, Share share) {
  for_each_image(share, k.normalised, [&]<class T>(Matrix<T> normalised, int image) {
    const float* const r = inverse_spreads(k.variances, image);
    const float* const gain = k.gain.data;
    const float* const sums = of_image(k.d_sums.sums, image);
    const float* const products = of_image(k.d_sums.products, image);
    const float each = k.d_sums.share;
    const T* const n = normalised[image];
    const T* const d = k.d.as<T>()[image];
    T* const to = k.output.as<T>()[image];
    cpu::with_constant(k.add_to_output, [&](auto add) {
      for_each_value(normalised.cols, k.gain.cols, [=](auto i, auto c) {
        const GroupSums::Means means{each * sums[c], each * products[c]};
        const float value = gain[c] * r[c] * means.project(d[i], n[i]);
        to[i] = add ? to[i] + value : value;
      });
    });
  });
}

void run_on_cpu(const NormaliseSecondOrder& k, Share share) {
  const ptrdiff_t channels = k.gain.cols;
  for_each_image(share, k.normalised, [&]<class T>(Matrix<T> normalised, int image) {
    float* const of_n = cpu::scratch<float>(4 * channels);
    float *const of_d = of_n + channels, *const of_t = of_d + channels;
    float* const constant = of_t + channels;
    for (int c = 0; c < channels; ++c) {
      const NormaliseSecondOrder::Terms terms = k.terms(image, c);
      of_n[c] = terms.of_n, of_d[c] = terms.of_d, of_t[c] = terms.of_t;
      constant[c] = terms.constant;
      k.gain_gradients[image][c] = terms.gain_gradient;
    }
    const T *const n = normalised[image], *const d = k.d.as<T>()[image];
    const T* const t = k.t.as<T>()[image];
    T* const to = k.input_gradient.as<T>()[image];
    for_each_value(normalised.cols, k.gain.cols, [=](auto i, auto c) {
      to[i] =
          NormaliseSecondOrder::Terms{of_n[c], of_d[c], of_t[c], constant[c]}.at(n[i], d[i], t[i]);
    });
  });
}

}  // namespace fillnet
