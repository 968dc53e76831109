#include "kernels/convolution.hpp"

#include "tests/kernels/cases/images.hpp"
#include "tests/kernels/cases/reference.hpp"

namespace fillnet::testing {
namespace {

// The table's sizes give odd and even sides, 1 to 37 channels, and each kind of window that the
// networks use. The benchmark's give a U-Net's layers.
struct ConvolutionTrial {
  explicit ConvolutionTrial(Trial& t) {
    const Size size = t.size();
    if (size.depth >= 256) {
      const int side = size.depth < 1000 ? 16 : 32;
      w = {{side, side, 64}, {side / 2, side / 2, 128}, 4, 4, 2, 1};
      images = size.rows / 32;
    } else {
      const auto side = static_cast<int>(std::sqrt(size.cols));
      const ImageShape fine{std::min(side, 30), std::min(side, 20) + size.members - 1,
                            size.depth < 40 ? size.depth : size.depth % 8 + 4};
      const Windows kinds[] = {{fine, fine.halved().with_channels(32), 4, 4, 2, 1},
                               {fine, fine.halved().with_channels(16), 5, 5, 2, 2},
                               {fine, {1, 1, 3}, fine.height, fine.width},
                               {fine, fine.with_channels(16), 3, 3, 1, 1}};
      w = kinds[(size.rows + size.depth / 16) % 4];
      images = size.members + size.rows / 20 % 4;
    }
    fine_shape = rows_of(images, w.fine);
    coarse_shape = rows_of(images, w.coarse);
    weights_shape = {1, w.height * w.width * w.fine.channels, w.coarse.channels};
    scratch = t.scratch(w.patches(images));
    flops = 2 * images * w.multiply_adds();
  }

  // The value that row `tap` of the weights meets in the window of a coarse pixel.
  double in_window(const Array& fine, int image, int y, int x, int tap) const {
    const ImagePlace offset({w.height, w.width, w.fine.channels}, tap);
    return pixel_of(fine, w.fine, image, y * w.stride - w.padding + offset.y,
                    x * w.stride - w.padding + offset.x, offset.channel);
  }

  Windows w;
  int images;
  Shape fine_shape, coarse_shape, weights_shape;
  float* scratch;
  double flops;
};

template <Type kOutput>
void convolve(Trial& t) {
  const ConvolutionTrial c(t);
  const Array& fine = t.input(c.fine_shape, Type::operand, t.uniform(-1, 1));
  const Array& weights = t.input(c.weights_shape, Type::operand, t.uniform(-1, 1));
  const Array& bias = t.input({1, 1, weights.cols}, kOutput, t.uniform(-1, 1));
  const Array& coarse = t.output(c.coarse_shape, kOutput);

  t.run(Convolve{c.w, fine, weights, bias, coarse, c.scratch}, c.flops);

  const auto expected = [&](At at) {
    const ImagePlace p(c.w.coarse, at.col);
    return bias(0, 0, p.channel) + reference::sum(weights.rows, [&](int tap) {
             return c.in_window(fine, at.row, p.y, p.x, tap) * weights(0, tap, p.channel);
           });
  };
  // A library may round the product to bf16 before it adds the bias.
  t.expect("coarse", coarse, expected, t.product_tolerance(weights.rows), [&](At at) {
    return coarse.is_bf16() ? kBf16Rounding * (std::abs(expected(at)) + 1) : 0;
  });
}

template <Type kOutput, bool kAdd>
void convolve_back(Trial& t) {
  const ConvolutionTrial c(t);
  const Windows& w = c.w;
  const Array& coarse = t.input(c.coarse_shape, Type::operand, t.uniform(-1, 1));
  const Array& weights = t.input(c.weights_shape, Type::operand, t.uniform(-1, 1));
  const Array& bias = t.input({1, 1, w.fine.channels}, Type::fp32, t.uniform(-1, 1));
  const Array& fine =
      kAdd ? t.updated(c.fine_shape, kOutput, t.uniform(-1, 1)) : t.output(c.fine_shape, kOutput);

  t.run(
      ConvolveBack{w, coarse, weights, kAdd ? Matrix<const float>{} : bias, kAdd, fine, c.scratch},
      c.flops);

  const auto expected = [&](At at) {
    const ImagePlace p(w.fine, at.col);
    const auto from_window = [&](int pixel) {
      const int i = p.y + w.padding - pixel / w.coarse.width * w.stride;
      const int j = p.x + w.padding - pixel % w.coarse.width * w.stride;
      if (i < 0 || j < 0 || i >= w.height || j >= w.width) return 0.;
      return reference::sum(weights.cols, [&](int channel) {
        return coarse(0, at.row, pixel * weights.cols + channel) *
               weights(0, (i * w.width + j) * w.fine.channels + p.channel, channel);
      });
    };
    return (kAdd ? fine(at) : bias(0, 0, p.channel)) +
           reference::sum(w.coarse.pixels(), from_window);
  };
  t.expect("fine", fine, expected, t.product_tolerance(9 * weights.cols));
}

template <bool kAdd>
void convolve_weights(Trial& t) {
  const ConvolutionTrial c(t);
  const Array& fine = t.input(c.fine_shape, Type::operand, t.uniform(-1, 1));
  const Array& coarse = t.input(c.coarse_shape, Type::operand, t.uniform(-1, 1));
  const Array& gradients = kAdd ? t.updated(c.weights_shape, Type::fp32, t.uniform(-1, 1))
                                : t.output(c.weights_shape, Type::fp32);

  t.run(ConvolveWeights{c.w, fine, coarse, kAdd, gradients, c.scratch}, c.flops);

  const int pixels = c.w.coarse.pixels();
  const int across = c.w.coarse.width;
  const auto expected = [&](At at) {
    return (kAdd ? gradients(at) : 0) + reference::sum(c.images * pixels, [&](int i) {
             return c.in_window(fine, i / pixels, i % pixels / across, i % across, at.row) *
                    coarse(0, i / pixels, i % pixels * gradients.cols + at.col);
           });
  };
  t.expect("gradients", gradients, expected, t.product_tolerance(c.images * pixels));
}

const Cases kConvolutionCases{
    {"convolve", convolve<Type::operand>, Kind::product},
    {"convolve/to_fp32", convolve<Type::fp32>, Kind::product, false},
    {"convolve_back", convolve_back<Type::fp32, false>, Kind::product},
    {"convolve_back/added", convolve_back<Type::operand, true>, Kind::product, false},
    {"convolve_weights", convolve_weights<false>, Kind::product},
    {"convolve_weights/added", convolve_weights<true>, Kind::product, false},
};

}  // namespace
}  // namespace fillnet::testing
