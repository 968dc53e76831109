#include "kernels/mask.hpp"

#include "kernels/cpu/draws.hpp"

namespace fillnet {

void run_on_cpu(const SampleMask& k, Share share) {
  cpu::for_each_span(share, k.mask, [&](cpu::Span span) {
    uint32_t words[cpu::Span::kMaxSize];
    const size_t first = k.random.start(k.mask.member_size()) + span.in_member;
    cpu::random_words(k.random, span.member, first, span.size, words);
    float* const mask = k.mask.data + span.in_matrix;
    const float least = k.least_hole_chance;
    if (!k.keep_chances) {
#pragma omp simd
      for (int i = 0; i < span.size; ++i) mask[i] = sample_mask(1, least, words[i]);
      return;
    }
    const float* const chances = k.keep_chances.data + span.in_matrix;
#pragma omp simd
    for (int i = 0; i < span.size; ++i) mask[i] = sample_mask(chances[i], least, words[i]);
  });
}

namespace {

template <class T, class CellOf>
void restore_observed(const float* values, const float* mask, int cols, CellOf cell_of, T* output) {
#pragma omp simd
  for (int j = 0; j < cols; ++j) {
    const float value = values[j];
    const float placeholder = output[j];
    output[j] = mask[cell_of(j)] != 0 ? value : placeholder;
  }
}

}  // namespace

void run_on_cpu(const Corrupt& k, Share share) {
  cpu::with_type(k.corrupted, [&](auto corrupted) {
    cpu::for_each_block(share, corrupted, 8, [&](int member, int first, int last) {
      const size_t start = k.random.start(corrupted.member_size());
      cpu::fill_with_draws(k.placeholder, k.random, member,
                           start + (corrupted[first] - corrupted.member(member)),
                           (last - first) * corrupted.stride(), corrupted[first]);
      for (int row = first; row < last; ++row) {
        const auto restore = [&](auto cell_of) {
          restore_observed(k.values[row], k.mask[row], corrupted.cols, cell_of, corrupted[row]);
        };
        if (const int* cells = k.cell_of_feature.data) {
          restore([cells](int j) { return cells[j]; });
        } else {
          restore([](int j) { return j; });
        }
      }
    });
  });
}

}  // namespace fillnet
