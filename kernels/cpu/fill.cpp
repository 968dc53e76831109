#include "kernels/fill.hpp"

#include "kernels/cpu/draws.hpp"

namespace fillnet {

void run_on_cpu(const FillRandom& k, Share share) {
  cpu::with_type(k.output, [&](auto output) {
    cpu::for_each_span(share, output, [&](cpu::Span span) {
      const size_t first = k.random.start(output.member_size()) + span.in_member;
      cpu::fill_with_draws(k.distribution, k.random, span.member, first, span.size,
                           output.data + span.in_matrix);
    });
  });
}

void run_on_cpu(const Average& k, Share share) {
  cpu::for_each_span(share, k.average, [&](cpu::Span span) {
    const float* const values = k.values.data + span.in_matrix;
    float* const average = k.average.data + span.in_matrix;
#pragma omp simd
    for (int i = 0; i < span.size; ++i) average[i] = k.at(values[i], average[i]);
  });
}

void run_on_cpu(const Convert& k, Share share) {
  cpu::with_type(k.input, [&](auto input) {
    cpu::with_type(k.output, [&](auto output) {
      cpu::for_each_span(share, output, [&](cpu::Span span) {
        std::copy_n(input.data + span.in_matrix, span.size, output.data + span.in_matrix);
      });
    });
  });
}

}  // namespace fillnet
