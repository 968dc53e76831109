// The kernels that only rearrange or add up a layer's maps.
#include "kernels/interleave.hpp"
#include "kernels/max_pool.hpp"
#include "kernels/pixel_sums.hpp"
#include "kernels/skip.hpp"
#include "tests/kernels/cases/images.hpp"
#include "tests/kernels/cases/reference.hpp"

namespace fillnet::testing {
namespace {

// The column of the first largest value in the square of a pooled value.
int winner_of_square(const Array& input, ImageShape size, int image, int y, int x, int channel) {
  int best = -1;
  for (int i = 2 * y; i < std::min(2 * y + 2, size.height); ++i) {
    for (int j = 2 * x; j < std::min(2 * x + 2, size.width); ++j) {
      const int col = (i * size.width + j) * size.channels + channel;
      if (best < 0 || input(0, image, col) > input(0, image, best)) best = col;
    }
  }
  return best;
}

void max_pool(Trial& t) {
  const ImageShape size = maps_for(t.size());
  const ImageShape pooled = size.halved();
  const Array& input = t.input(rows_of(t.size().rows, size), Type::operand, t.uniform(-2, 1));
  const Array& output = t.output(rows_of(input.rows, pooled), Type::operand);

  t.run(MaxPool{size, input, output});

  const auto expected = [&](At at) {
    const ImagePlace p(pooled, at.col);
    return input(0, at.row, winner_of_square(input, size, at.row, p.y, p.x, p.channel));
  };
  t.expect("output", output, expected, kExact);
}

void max_pool_backward(Trial& t) {
  const ImageShape size = maps_for(t.size());
  const ImageShape pooled = size.halved();
  const Array& input = t.input(rows_of(t.size().rows, size), Type::operand, t.integers(5));  // ties
  const Array& from = t.input(rows_of(input.rows, pooled), Type::operand, t.uniform(-1, 1));
  const Array& to = t.output(input, Type::operand);

  t.run(MaxPoolBackward{size, input, from, to});

  const auto expected = [&](At at) {
    const ImagePlace p(size, at.col);
    if (winner_of_square(input, size, at.row, p.y / 2, p.x / 2, p.channel) != at.col) return 0.;
    return pixel_of(from, pooled, at.row, p.y / 2, p.x / 2, p.channel);
  };
  t.expect("input_gradient", to, expected, kExact);
}

template <int kChannels>  // or 0 for a hidden layer's
void pixel_sums(Trial& t) {
  const ImageShape size =
      kChannels == 0 ? maps_for(t.size()) : ImageShape{1, t.size().cols, kChannels};
  const Array& a = t.input(rows_of(t.size().rows, size), Type::operand, t.uniform(-1, 1));
  const Array& b = t.input(a, Type::operand, t.uniform(-1, 1));
  const Array& sums = t.output({1, a.rows, size.channels}, Type::fp32);
  const Array& products = t.output(sums, Type::fp32);

  t.run(PixelSums{a, b, sums, products});

  const auto sum_of = [&](bool times_b) {
    return [&, times_b](At at) {
      return reference::sum(size.pixels(), [&](int pixel) {
        const At in_image{0, at.row, pixel * size.channels + at.col};
        return a(in_image) * (times_b ? b(in_image) : 1);
      });
    };
  };
  const Tolerance tolerance{.absolute = 2e-6 * std::sqrt(size.pixels())};
  t.expect("sums", sums, sum_of(false), tolerance);
  t.expect("products", products, sum_of(true), tolerance);
}

Shape skipped_pixels(Size size) { return {1, size.all_rows(), round_up(size.cols, 16)}; }

void join_skip(Trial& t) {
  const Array& down = t.input(skipped_pixels(t.size()), Type::operand, t.uniform(-1, 1));
  const Array& up = t.input(down, Type::operand, t.uniform(-1, 1));
  const Array& joined = t.output({1, down.rows, 2 * down.cols}, Type::operand);

  t.run(JoinSkip{down, up, joined});

  const auto expected = [&](At at) {
    return at.col < down.cols ? std::max(down(at), 0.) : up(0, at.row, at.col - down.cols);
  };
  t.expect("joined", joined, expected, kExact);
}

void join_skip_backward(Trial& t) {
  const Array& down = t.input(skipped_pixels(t.size()), Type::operand, t.uniform(-1, 1));
  const Array& joined = t.input({1, down.rows, 2 * down.cols}, Type::operand, t.uniform(-1, 1));
  const Array& to_down = t.output(down, Type::operand);
  const Array& to_up = t.output(down, Type::operand);

  t.run(JoinSkipBackward{down, joined, to_down, to_up});

  t.expect(
      "down_gradient", to_down, [&](At at) { return down(at) > 0 ? joined(at) : 0; }, kExact);
  t.expect(
      "up_gradient", to_up, [&](At at) { return joined(0, at.row, down.cols + at.col); }, kExact);
}

void interleave(Trial& t) {
  const int count = t.size().cols;
  const Shape shape{t.size().members, t.size().rows, 2 * count};
  const Array& halves = t.input(shape, Type::operand, t.uniform(-1, 1));
  const Array& pairs = t.output(shape, Type::operand);

  t.run(Interleave{halves, pairs});

  const auto expected = [&](At at) {
    return halves(at.member, at.row, at.col % 2 * count + at.col / 2);
  };
  t.expect("pairs", pairs, expected, kExact);
}

void deinterleave(Trial& t) {
  const Array& offsets = t.input(t.shape(), Type::fp32, t.uniform(-1, 1));
  const int count = offsets.cols;
  const Array& pairs =
      t.input({offsets.members, offsets.rows, 2 * count}, Type::fp32, t.uniform(-1, 1));
  const Array& halves = t.output(pairs, Type::fp32);

  t.run(Deinterleave{pairs, offsets, halves});

  t.expect("halves", halves, [&](At at) {
    return pairs(at.member, at.row, at.col % count * 2 + at.col / count) +
           (at.col < count ? offsets(at) : 0);
  });
}

const Cases kMapCases{
    {"interleave", interleave},    {"deinterleave", deinterleave},
    {"max_pool", max_pool},        {"max_pool_backward", max_pool_backward},
    {"pixel_sums", pixel_sums<0>}, {"pixel_sums/3_channels", pixel_sums<3>, Kind::memory, false},
    {"join_skip", join_skip},      {"join_skip_backward", join_skip_backward},
};

}  // namespace
}  // namespace fillnet::testing
