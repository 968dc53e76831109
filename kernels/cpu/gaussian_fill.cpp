// Sixteen rows are solved at once, one in each lane of a vector. They share the loops because a
// hole is not skipped: its row and column of the system are made zero.
#include "kernels/gaussian_fill.hpp"

#include "kernels/cpu/loops.hpp"

namespace fillnet {
namespace {

constexpr int kLanes = 16;
using Lanes [[gnu::vector_size(kLanes * sizeof(float))]] = float;

// The system of one group of columns, factorised as L D L'.
struct alignas(sizeof(Lanes)) System {
  Lanes seen[kMaxGroupSize];    // 1 or 0
  Lanes vector[kMaxGroupSize];  // x - mean at first, and the solution in the end
  Lanes inverse_d[kMaxGroupSize];
  Lanes lower[kMaxGroupSize * (kMaxGroupSize + 1) / 2];
  Lanes distance;

  Lanes* l(int row) { return &lower[row * (row + 1) / 2]; }

  // A hole has 0 for its inverse pivot, which removes it from all that follows.
  void factorise(int size, const float* covariance, size_t stride) {
    Lanes l_times_d[kMaxGroupSize];
    for (int j = 0; j < size; ++j) {
      Lanes pivot = Lanes{} + covariance[j * stride + j];
      for (int k = 0; k < j; ++k) {
        l_times_d[k] = l(j)[k];
        l(j)[k] *= inverse_d[k];
        pivot -= l(j)[k] * l_times_d[k];
      }
      inverse_d[j] = seen[j] / (pivot < kLeastPivot ? Lanes{} + kLeastPivot : pivot);

      // Rows below still hold L D; each is scaled when its own turn comes.
      for (int i = j + 1; i < size; ++i) {
        Lanes entry = Lanes{} + covariance[i * stride + j];
        for (int k = 0; k < j; ++k) entry -= l(i)[k] * l(j)[k];
        l(i)[j] = entry;
      }
    }
  }

  void solve(int size) {
    distance = Lanes{};
    for (int i = 0; i < size; ++i) {
      Lanes rest = vector[i];
      for (int k = 0; k < i; ++k) rest -= l(i)[k] * vector[k];
      vector[i] = rest;
      distance += rest * rest * inverse_d[i];
    }
    for (int i = 0; i < size; ++i) vector[i] *= inverse_d[i];
    for (int i = size - 1; i > 0; --i) {
      for (int k = 0; k < i; ++k) vector[k] -= l(i)[k] * vector[i];
    }
  }
};

void fill_group(const GaussianFill& k, int member, int first_row, int rows, int first_col,
                System& system) {
  const int size = std::min(k.group_size(), k.filled.cols - first_col);
  const int first_covariance = member * k.covariance.rows + first_col;
  const float* const mean = k.mean[member] + first_col;
  for (int lane = 0; lane < kLanes; ++lane) {
    const float* const shown = k.shown[first_row + std::min(lane, rows - 1)] + first_col;
    for (int j = 0; j < size; ++j) system.vector[j][lane] = shown[j];
  }
  for (int j = 0; j < size; ++j) {
    const Lanes shown = system.vector[j];
    const auto seen = shown == shown;  // NOLINT(misc-redundant-expression): false for NaN
    system.seen[j] = seen ? Lanes{} + 1 : Lanes{};
    system.vector[j] = seen ? shown - mean[j] : Lanes{};
  }
  system.factorise(size, k.covariance[first_covariance], k.covariance.stride());
  system.solve(size);

  for (int j = 0; j < size; ++j) {
    const float* const covariance = k.covariance[first_covariance + j];
    Lanes expected = Lanes{} + mean[j];
    for (int i = 0; i < size; ++i) expected += covariance[i] * system.vector[i];
    for (int lane = 0; lane < rows; ++lane)
      k.filled[first_row + lane][first_col + j] = expected[lane];
  }
  for (int lane = 0; lane < rows; ++lane) {
    const float* const shown = k.shown[first_row + lane] + first_col;
    const float* const targets = k.targets ? k.targets[first_row + lane] + first_col : shown;
    float* const filled = k.filled[first_row + lane] + first_col;
    const float distance = system.distance[lane];
    const float weight = k.row_weight;
#pragma omp simd
    for (int j = 0; j < size; ++j)
      filled[j] = gaussian_result(shown[j], filled[j], targets[j], weight, distance);
  }
}

}  // namespace

void run_on_cpu(const GaussianFill& k, Share share) {
  const Shape work{k.filled.members, k.filled.rows, k.filled.cols * k.group_size()};
  cpu::for_each_block(share, work, kLanes, [&](int member, int first, int last) {
    System& system = *cpu::scratch<System>(1);
    for (int col = 0; col < k.filled.cols; col += k.group_size()) {
      fill_group(k, member, first, last - first, col, system);
    }
  });
}

}  // namespace fillnet
