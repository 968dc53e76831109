#include "kernels/smooth_fill.hpp"

#include "kernels/cpu/loops.hpp"

namespace fillnet {
namespace {

template <class Body>
void for_each_place(ImageShape size, const Body& body) {
  for (int channel = 0; channel < size.channels; ++channel) {
    for (int y = 0; y < size.height; ++y) {
      for (int x = 0; x < size.width; ++x) body(y, x, channel);
    }
  }
}

void pull_and_push(const PyramidLevel first) {
  int halvings = 0;
  for (PyramidLevel fine = first; !fine.is_last(); fine = fine.next(), ++halvings) {
    const PyramidLevel coarse = fine.next();
    for_each_place(coarse.size, [&](int y, int x, int c) { coarse.pull(fine, y, x, c); });
  }
  for (; halvings >= 0; --halvings) {
    const PyramidLevel level = first.after(halvings), coarse = level.next();
    for_each_place(level.size, [&](int y, int x, int c) { level.push(coarse, y, x, c); });
  }
}

}  // namespace

void run_on_cpu(const SmoothFill& k, Share share) {
  const ptrdiff_t count = k.shown.cols;
  cpu::with_type(k.features, [&](auto all_features) {
    cpu::for_each_block(share, k.shown, 1, [&](int, int image, int) {
      const float* const shown = k.shown[image];
      float* const pairs = k.pyramids[image];
#pragma omp simd
      for (ptrdiff_t i = 0; i < count; ++i) SmoothFill::start(shown[i], pairs + 2 * i);
      pull_and_push({k.size, pairs});

      auto* const features = all_features[image];
      float* const logits = k.logits[image];
#pragma omp simd
      for (ptrdiff_t i = 0; i < count; ++i) {
        features[2 * i] = pairs[2 * i + 1] - 0.5f;
        features[2 * i + 1] = 2 * pairs[2 * i] - 1;
        logits[i] = SmoothFill::logit(pairs[2 * i]);
      }
    });
  });
}

}  // namespace fillnet
