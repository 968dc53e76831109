#include "kernels/activation.hpp"

#include <bit>

#include "kernels/cpu/loops.hpp"
#include "kernels/cpu/philox.hpp"

namespace fillnet {

static_assert(std::endian::native == std::endian::little, "random bytes are read lowest first");

void run_on_cpu(const Activate& k, Share share) {
  cpu::with_type(k.values, [&](auto matrix) {
    cpu::for_each_span(share, matrix, [&](cpu::Span span) {
      const Activation activation = k.activation;
      auto* const values = matrix.data + span.in_matrix;
      if (activation.is_sigmoid) {
#pragma omp simd
        for (int i = 0; i < span.size; ++i) values[i] = sigmoid(values[i]);
        return;
      }
      uint32_t words[cpu::Span::kMaxSize / 4] = {};
      if (activation.dropout > 0) {
        const size_t first = k.random.start(matrix.member_size()) + span.in_member;
        cpu::random_words(k.random, span.member, first / 4, span.size / 4, words);
      }
      const auto* const bytes = reinterpret_cast<const uint8_t*>(words);
#pragma omp simd
      for (int i = 0; i < span.size; ++i) values[i] = activation.forward(values[i], bytes[i]);
    });
  });
}

void run_on_cpu(const ActivateBackward& k, Share share) {
  cpu::with_type(k.outputs, [&](auto all_outputs) {
    cpu::with_type(k.gradients, [&](auto all_gradients) {
      cpu::for_each_span(share, all_outputs, [&](cpu::Span span) {
        const auto* const outputs = all_outputs.data + span.in_matrix;
        auto* const gradients = all_gradients.data + span.in_matrix;
        const auto multiply = [&](auto slope) {
#pragma omp simd
          for (int i = 0; i < span.size; ++i) gradients[i] = gradients[i] * slope.at(outputs[i]);
        };
        k.activation.is_sigmoid ? multiply(SigmoidSlope{}) : multiply(k.activation.relu_slope());
      });
    });
  });
}

}  // namespace fillnet
