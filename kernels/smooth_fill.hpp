// Fills an image's holes smoothly from the pixels around them, by pull and push (Gortler and
// others, "The lumigraph", 1996), and makes a U-Net's input of that.
//
// The pull halves the image again and again, with a weight w from 0 to 1 that says how much is
// known of each value v. With k the tent (1 3 3 1) x (1 3 3 1):
//
//   coarse (w v, w) = sum of k (w v, w) / max(sum of k w, 16)
//
// The push goes back up, and takes what each level lacks from the one below:
//
//   v = w v + (1 - w) bilinear(coarse v)
//
// A pyramid is about four floats for each value, which stay in the cache.
#pragma once

#include "kernels/backend.hpp"
#include "kernels/image_shape.hpp"

namespace fillnet {

// One level of one image's pyramid. The next, of half the size, follows it in memory.
struct PyramidLevel {
  ImageShape size;
  float* pairs;  // w v and w, for each value

  constexpr bool is_last() const { return size.pixels() == 1; }
  constexpr PyramidLevel next() const {
    return {size.halved(), pairs + ptrdiff_t{2} * size.values()};
  }
  constexpr float* at(int y, int x, int channel) const {
    return pairs + ptrdiff_t{2} * (size.at(y, x) + channel);
  }

  constexpr PyramidLevel after(int halvings) const {
    PyramidLevel level = *this;
    for (int i = 0; i < halvings; ++i) level = level.next();
    return level;
  }

  FILLNET_HOST_DEVICE void pull(const PyramidLevel& fine, int y, int x, int channel) const {
    float sum = 0, weight = 0;
    FILLNET_UNROLL
    for (int tap = 0; tap < 16; ++tap) {
      const int i = tap / 4, j = tap % 4;
      if (!fine.size.holds(2 * y + i - 1, 2 * x + j - 1)) continue;
      const float k = (i % 3 == 0 ? 1.f : 3.f) * (j % 3 == 0 ? 1.f : 3.f);
      const float* const pair = fine.at(2 * y + i - 1, 2 * x + j - 1, channel);
      sum += k * pair[0];
      weight += k * pair[1];
    }
    const float scale = 1 / at_least(weight, 16);
    at(y, x, channel)[0] = sum * scale;
    at(y, x, channel)[1] = weight * scale;
  }

  // The last level has only itself to go by. An image of nothing but holes is grey.
  constexpr void push(const PyramidLevel& coarse, int y, int x, int channel) const {
    float* const pair = at(y, x, channel);
    if (is_last()) {
      pair[0] = pair[1] > 0 ? pair[0] / pair[1] : 0.5f;
      return;
    }
    const int i = neighbour(y, coarse.size.height), j = neighbour(x, coarse.size.width);
    const float sum = 9 * *coarse.at(y / 2, x / 2, channel) + 3 * *coarse.at(i, x / 2, channel) +
                      3 * *coarse.at(y / 2, j, channel) + *coarse.at(i, j, channel);
    pair[0] += (1 - pair[1]) * sum / 16;
  }

  // A pixel lies a quarter of the way from its own coarse pixel's centre to this one's.
  static constexpr int neighbour(int fine, int count) {
    const int other = fine / 2 + 2 * (fine % 2) - 1;
    return other < 0 || other == count ? fine / 2 : other;
  }
};

// All matrices have one member, and a row for each image.
struct SmoothFill {
  ImageShape size;
  Matrix<const float> shown;  // from 0 to 1, or NaN
  Matrix<float> pyramids;     // scratch space, of pyramid_floats(size) columns
  Operand features;           // for each value, +-1/2 for whether it is shown, and 2 v - 1
  Matrix<float> logits;       // of v, drawn in a little from 0 and 1

  static constexpr int pyramid_floats(ImageShape size) {
    return 2 * size.values() + (size.pixels() > 1 ? pyramid_floats(size.halved()) : 0);
  }

  static constexpr void start(float value, float* pair) {
    pair[0] = is_nan(value) ? 0 : value;
    pair[1] = is_nan(value) ? 0 : 1;
  }

  FILLNET_HOST_DEVICE static float logit(float value) {
    constexpr float kMargin = 0.01f;
    const float inside = clamp(value, 0, 1);
    return fast_log((inside + kMargin) / (1 - inside + kMargin));
  }
};

void run_on_cpu(const SmoothFill&, Share);
void run_on_gpu(const SmoothFill&, Gpu&);

}  // namespace fillnet
