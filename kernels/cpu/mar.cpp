#include "kernels/mar.hpp"

#include <vector>

#include "kernels/cpu/loops.hpp"
#include "kernels/cpu/philox.hpp"

namespace fillnet {
namespace {

// Draws a span of column j, and adds what it showed to psi.
void draw_column(const Mar& k, int j, ExpSum total, cpu::Span rows) {
  uint32_t words[cpu::Span::kMaxSize];
  cpu::random_words(k.random, 0, k.mask[j] - k.mask.data + rows.in_member, rows.size, words);
  const MarColumn column = k.column(j);
  const float mean = total.sum / static_cast<float>(k.values.cols);
  const float* const values = k.values[j] + rows.in_member;
  float* const mask = k.mask[j] + rows.in_member;
  float* const psi = k.psi.data + rows.in_member;
#pragma omp simd
  for (int i = 0; i < rows.size; ++i) {
    const float shifted = psi[i] - total.least;
    const float observed = column.draw(shifted, mean, words[i]);
    psi[i] = shifted + column.term(values[i], observed);
    mask[i] = observed;
  }
}

ExpSum sum_column(const Mar& k, int j, cpu::Span rows) {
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
  float sum = 0;
#pragma omp simd reduction(+ : sum)
  for (int i = 0; i < rows.size; ++i) sum += fast_exp(least - psi[i]);
  return {least, sum};
}

}  // namespace

// The parts are spans of a fixed size, so the mask does not depend on the number of threads.
void run_on_cpu(const Mar& k, Share share) {
  if (share.member > 0) return;  // there is only one
  const int columns = k.values.rows;
  std::vector<ExpSum> parts(divide_up(k.psi.stride(), cpu::Span::kMaxSize));
  ExpSum total{};
  for (int j = -1; j < columns; ++j) {
    cpu::for_each_span(share, k.psi, [&](cpu::Span rows) {
      rows.size = std::min(rows.size, k.values.cols - static_cast<int>(rows.in_member));
      if (j >= 0) draw_column(k, j, total, rows);
      if (j + 1 < columns) parts[rows.in_member / cpu::Span::kMaxSize] = sum_column(k, j + 1, rows);
    });
    total = ExpSum::of_nothing();
    for (const ExpSum part : parts) total = total.merged(part);
  }
}

}  // namespace fillnet
