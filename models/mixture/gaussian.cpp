#include "models/mixture/gaussian.hpp"

#include <Eigen/Cholesky>
#include <Eigen/Core>
#include <algorithm>
#include <numeric>
#include <span>
#include <utility>

#include "kernels/gaussian_fill.hpp"

namespace fillnet::mixture {
namespace {

using Eigen::MatrixXd;
using Eigen::VectorXd;

// The covariance is drawn towards independence, as if by this many rows.
constexpr double kPriorRows = 0.5;
constexpr double kLeastVariance = 1e-5;  // what fp32 can still factorise

// Inverts a small positive-definite matrix in place, by Gauss-Jordan elimination. At these sizes a
// library's call costs more than its arithmetic.
void invert(double* matrix, size_t size) {
  for (size_t pivot = 0; pivot < size; ++pivot) {
    double* const pivot_row = matrix + pivot * size;
    const double inverse = 1 / pivot_row[pivot];
    pivot_row[pivot] = 1;
    for (size_t j = 0; j < size; ++j) pivot_row[j] *= inverse;
    for (size_t i = 0; i < size; ++i) {
      if (i == pivot) continue;
      double* const row = matrix + i * size;
      const double factor = std::exchange(row[pivot], 0);
#pragma omp simd
      for (size_t j = 0; j < size; ++j) row[j] -= factor * pivot_row[j];
    }
  }
}

// With M the part of `matrix` at these rows and columns: adds inverse(M) to the same part of `sum`,
// and returns inverse(M) times that part of `vector`, with zeros elsewhere.
void solve_part(const MatrixXd& matrix, std::span<const int> part, const double* vector,
                MatrixXd& sum, VectorXd& solution) {
  const size_t size = part.size();
  double inverse[kMaxGroupSize * kMaxGroupSize / 4];
  for (size_t i = 0; i < size; ++i) {
    for (size_t j = 0; j < size; ++j) inverse[i * size + j] = matrix(part[j], part[i]);
  }
  invert(inverse, size);
  solution.setZero();
  for (size_t i = 0; i < size; ++i) {
    for (size_t j = 0; j < size; ++j) {
      sum(part[j], part[i]) += inverse[i * size + j];
      solution[part[i]] += inverse[i * size + j] * vector[part[j]];
    }
  }
}

// One round. Each row needs the inverse of a part of the precision (its holes) or of the covariance
// (its observed cells), and takes the smaller.
void improve(const MatrixXd& samples, VectorXd& mean, MatrixXd& covariance) {
  const auto size = samples.rows();
  const auto count = static_cast<double>(samples.cols());
  const MatrixXd identity = MatrixXd::Identity(size, size);
  const MatrixXd precision = covariance.llt().solve(identity);
  MatrixXd filled = samples.array().isNaN().select(0, samples.colwise() - mean);
  const MatrixXd pulls = precision * filled;

  MatrixXd uncertainty = MatrixXd::Zero(size, size);  // the covariances that the fills leave out
  MatrixXd explained = uncertainty;
  double sparse_rows = 0;
  VectorXd solution(size);
  std::vector<int> holes;
  std::vector<int> observed;
  for (Eigen::Index i = 0; i < samples.cols(); ++i) {
    holes.clear();
    observed.clear();
    for (int j = 0; j < size; ++j) (std::isnan(samples(j, i)) ? holes : observed).push_back(j);
    if (holes.size() <= observed.size()) {
      solve_part(precision, holes, &pulls(0, i), uncertainty, solution);
      filled.col(i) -= solution;
    } else {
      solve_part(covariance, observed, &filled(0, i), explained, solution);
      filled.col(i).noalias() = covariance * solution;
      ++sparse_rows;
    }
  }
  uncertainty += sparse_rows * covariance - covariance * explained * covariance;

  const VectorXd shift = filled.rowwise().mean();
  mean += shift;
  filled.colwise() -= shift;
  const MatrixXd scatter =
      filled * filled.transpose() + (uncertainty + uncertainty.transpose()) / 2;
  covariance = (scatter + kPriorRows * identity) / (count + kPriorRows) + kLeastVariance * identity;
}

}  // namespace

int group_size_for(int columns) {
  // A cell's cost grows with the square of the size. Among many columns, fewer partners will do.
  const int most = columns > 4 * kMaxGroupSize ? kMaxGroupSize / 2 : kMaxGroupSize;
  return columns == 0 ? 1 : divide_up(columns, divide_up(columns, most));
}

// Each group starts from the first column that is left, and takes those most correlated with it.
std::vector<int> group_columns(const NumberColumns& columns) {
  const auto count = static_cast<int>(columns.size());
  std::vector<int> order(count);
  std::iota(order.begin(), order.end(), 0);
  const int size = group_size_for(count);
  if (size >= count) return order;

  const auto rows = static_cast<int>(std::min<size_t>(columns[0].size(), 2000));
  Eigen::MatrixXf values(rows, count);
  for (int j = 0; j < count; ++j) {
    const Eigen::Map<const Eigen::ArrayXf> column(columns[j].data(), rows);
    values.col(j) = column.isNaN().select(0, column).matrix().normalized();
  }
  std::vector<float> closeness(count);
  for (auto first = order.begin(); order.end() - first > size; first += size) {
    for (const int j : std::span(first, order.end())) {
      closeness[j] = std::abs(values.col(j).dot(values.col(*first)));
    }
    std::stable_sort(first, order.end(), [&](int a, int b) { return closeness[a] > closeness[b]; });
  }
  return order;
}

void fit_gaussian(const NumberColumns& columns, float* means, float* covariances, int stride) {
  const auto size = static_cast<int>(columns.size());
  const auto rows = static_cast<int>(columns[0].size());
  MatrixXd samples(size, rows);
  for (int j = 0; j < size; ++j) {
    for (int i = 0; i < rows; ++i) samples(j, i) = columns[j][i];
  }

  VectorXd mean = VectorXd::Zero(size);
  MatrixXd covariance = MatrixXd::Identity(size, size);
  constexpr int kMostRounds = 20;
  for (int round = 0; round < kMostRounds; ++round) {
    const VectorXd before = covariance.llt().matrixLLT().diagonal();  // conditional spreads
    improve(samples, mean, covariance);
    const VectorXd after = covariance.llt().matrixLLT().diagonal();
    if ((after.array() / before.array() - 1).abs().maxCoeff() < 0.003) break;
  }

  for (int i = 0; i < size; ++i) {
    means[i] = static_cast<float>(mean[i]);
    for (int j = 0; j < size; ++j) {
      covariances[i * stride + j] = static_cast<float>(covariance(i, j));
    }
  }
}

}  // namespace fillnet::mixture
