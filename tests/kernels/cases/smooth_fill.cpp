#include "kernels/smooth_fill.hpp"

#include "tests/kernels/cases/images.hpp"

namespace fillnet::testing {
namespace {

// One channel of one image, as values and their weights.
struct Plane {
  int height, width;
  std::vector<double> values = std::vector<double>(static_cast<size_t>(height) * width);
  std::vector<double> weights = values;
};

// Both filters fall off in a straight line with the distance between the pixels' centres.
double tent(int fine, int coarse) { return std::max(2 - std::abs(fine - 2 * coarse - 0.5), 0.); }

template <class Visit>
void for_each_tap(const Plane& fine, int coarse_width, int coarse, const Visit& visit) {
  const int y = coarse / coarse_width, x = coarse % coarse_width;
  for (int i = std::max(2 * y - 1, 0); i < std::min(2 * y + 3, fine.height); ++i) {
    for (int j = std::max(2 * x - 1, 0); j < std::min(2 * x + 3, fine.width); ++j)
      visit(i * fine.width + j, tent(i, y) * tent(j, x));
  }
}

std::vector<double> smoothly_filled(const Plane& fine) {
  if (fine.values.size() == 1) return {fine.weights[0] > 0 ? fine.values[0] : 0.5};
  Plane coarse{(fine.height + 1) / 2, (fine.width + 1) / 2};
  for (int i = 0; i < std::ssize(coarse.values); ++i) {
    double sum = 0, weight = 0;
    for_each_tap(fine, coarse.width, i, [&](int tap, double k) {
      sum += k * fine.weights[tap] * fine.values[tap];
      weight += k * fine.weights[tap];
    });
    coarse.values[i] = weight > 0 ? sum / weight : 0;
    coarse.weights[i] = std::min(weight / 4, 1.);
  }

  const std::vector<double> below = smoothly_filled(coarse);
  Plane filled{fine.height, fine.width};
  for (int i = 0; i < std::ssize(below); ++i) {
    for_each_tap(fine, coarse.width, i, [&](int tap, double k) {
      filled.values[tap] += k * below[i];
      filled.weights[tap] += k;
    });
  }
  for (size_t i = 0; i < fine.values.size(); ++i) {
    filled.values[i] =
        std::lerp(filled.values[i] / filled.weights[i], fine.values[i], fine.weights[i]);
  }
  return filled.values;
}

void smooth_fill(Trial& t) {
  const int channels = t.size().members;
  const auto height = static_cast<int>(std::sqrt(t.size().cols));
  const ImageShape size{height, t.size().cols / height, channels};
  const int images = t.size().rows;
  const Array& shown =
      t.input(rows_of(images, size), Type::fp32, t.with_holes(t.uniform(0, 1), 0.8));
  const Array& features = t.output({1, images, 2 * shown.cols}, Type::operand);
  const Array& logits = t.output(shown, Type::fp32);

  t.run(SmoothFill{size, shown, t.scratch({1, images, SmoothFill::pyramid_floats(size)}), features,
                   logits});

  std::vector<std::vector<double>> planes;
  for (int i = 0; i < images * channels; ++i) {
    Plane plane{size.height, size.width};
    for (int pixel = 0; pixel < size.pixels(); ++pixel) {
      const double value = shown(0, i / channels, pixel * channels + i % channels);
      if (!std::isnan(value)) plane.values[pixel] = value, plane.weights[pixel] = 1;
    }
    planes.push_back(smoothly_filled(plane));
  }
  const auto filled = [&](int image, int col) {
    return planes[image * channels + col % channels][col / channels];
  };
  t.expect("features", features, [&](At at) {
    if (at.col % 2 == 1) return 2 * filled(at.row, at.col / 2) - 1;
    return std::isnan(shown(0, at.row, at.col / 2)) ? -0.5 : 0.5;
  });
  const auto logit = [&](At at) {
    return std::log((filled(at.row, at.col) + 0.01) / (1.01 - filled(at.row, at.col)));
  };
  t.expect("logits", logits, logit, {.absolute = 1e-4});
}

const Cases kSmoothFillCases{{"smooth_fill", smooth_fill, Kind::solve}};

}  // namespace
}  // namespace fillnet::testing
