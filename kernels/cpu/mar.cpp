#include "kernels/mar.hpp"

#include <vector>

#include "kernels/cpu/loops.hpp"
#include "kernels/cpu/philox.hpp"

namespace fillnet {
namespace {

// A span of rows between two passes. Keeping its exponentials saves computing them twice.
struct Part {
  ExpSum total;
  alignas(64) float exponentials[cpu::Span::kMaxSize];  // exp(total.least - psi)
};

// Draws a span of column j, and adds what it showed to psi.
void draw_column(const Mar& k, int j, ExpSum total, cpu::Span rows, const Part& part) {
  uint32_t words[cpu::Span::kMaxSize / 2];
  uint16_t halves[cpu::Span::kMaxSize];
  cpu::random_words(k.random, 0, k.first_word(j, static_cast<int>(rows.in_member)),
                    divide_up(rows.size, 2), words);
  memcpy(halves, words, rows.size * sizeof(uint16_t));

  const MarColumn column = k.column(j);
  const float factor = k.chance_factor(j, total) * fast_exp(total.least - part.total.least);
  const float* const values = k.values[j] + rows.in_member;
  float* const mask = k.mask[j] + rows.in_member;
  float* const psi = k.psi.data + rows.in_member;
#pragma omp simd
  for (int i = 0; i < rows.size; ++i) {
    const float observed = draw_mar_cell(factor * part.exponentials[i], halves[i]);
    psi[i] = psi[i] - total.least + column.term(values[i], observed);
    mask[i] = observed;
  }
}

void sum_column(const Mar& k, int j, cpu::Span rows, Part& part) {
  float* const psi = k.psi.data + rows.in_member;
  if (k.is_mnar || j == 0) {
    const float weight = k.is_mnar ? k.column(j).weight : 0;
    const float* const values = k.values[j] + rows.in_member;
#pragma omp simd
    for (int i = 0; i < rows.size; ++i) psi[i] = weight * values[i];
  }

  float least = ExpSum::of_nothing().least;
#pragma omp simd reduction(min : least)
  for (int i = 0; i < rows.size; ++i) least = at_most(least, psi[i]);

  // The exponentials need no memory, so the cells that the next pass draws are fetched meanwhile.
  constexpr int kLine = 16;
  for (int line = 0; line < rows.size; line += kLine) {
    __builtin_prefetch(k.values[j] + rows.in_member + line);
    __builtin_prefetch(k.mask[j] + rows.in_member + line);
    const int count = std::min(kLine, rows.size - line);
#pragma omp simd
    for (int i = line; i < line + count; ++i) {
      part.exponentials[i] = fast_exp(least - psi[i]);
    }
  }
  float sum = 0;
#pragma omp simd reduction(+ : sum)
  for (int i = 0; i < rows.size; ++i) sum += part.exponentials[i];
  part.total = {least, sum};
}

}  // namespace

// The parts have a fixed size, so the mask does not depend on the number of threads.
void run_on_cpu(const Mar& k, Share share) {
  if (share.member > 0) return;  // there is only one
  const int columns = k.values.rows;
  std::vector<Part> parts(divide_up(k.psi.stride(), cpu::Span::kMaxSize));
  ExpSum total{};
  for (int j = -1; j < columns; ++j) {
    cpu::for_each_span(share, k.psi, [&](cpu::Span rows) {
      Part& part = parts[rows.in_member / cpu::Span::kMaxSize];
      rows.size = std::min(rows.size, k.values.cols - static_cast<int>(rows.in_member));
      if (j >= 0) draw_column(k, j, total, rows, part);
      if (j + 1 < columns) sum_column(k, j + 1, rows, part);
    });
    total = ExpSum::of_nothing();
    for (const Part& part : parts) total = total.merged(part.total);
  }
}

}  // namespace fillnet
