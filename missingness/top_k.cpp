#include "missingness/top_k.hpp"

#include <Eigen/Eigenvalues>
#include <stdexcept>

namespace fillnet {
namespace {

struct Moments {
  Moments(std::span<const float> rows, int width) {
    const Eigen::Index count = std::ssize(rows) / width;
    Eigen::MatrixXd points =
        Eigen::Map<const Eigen::MatrixXf>(rows.data(), width, count).cast<double>();
    mean = points.rowwise().mean();
    points.colwise() -= mean;
    covariance = points * points.transpose() / std::max(static_cast<double>(count) - 1, 1.);
  }

  Eigen::VectorXd mean;
  Eigen::MatrixXd covariance;
};

// Rounding can leave a covariance's eigenvalue just below zero.
Eigen::MatrixXd square_root(const Eigen::MatrixXd& symmetric) {
  const Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> solver(symmetric);
  const Eigen::MatrixXd& vectors = solver.eigenvectors();
  return vectors * solver.eigenvalues().cwiseMax(0).cwiseSqrt().asDiagonal() * vectors.transpose();
}

}  // namespace

TopRmse top_k_rmse(const Data& truth, const Data& holed, std::span<const Data> imputations) {
  TopRmse sums{};
  double rows = 0;
  for (int i = 0; i < truth.rows(); ++i) {
    const auto holes = static_cast<double>(std::ranges::count_if(holed[i], is_hole));
    if (holes == 0) continue;
    double least = INFINITY;
    for (const Data& filled : imputations) {
      double squares = 0;
      for (int j = 0; j < truth.columns(); ++j) {
        if (is_hole(holed[i][j])) squares += std::pow(filled[i][j] - truth[i][j], 2);
      }
      const double rmse = std::sqrt(squares / holes);
      sums.mean += rmse / static_cast<double>(imputations.size());
      least = std::min(least, rmse);
    }
    sums.least += least;
    ++rows;
  }
  if (rows == 0) throw std::runtime_error("there is no hole to score");
  return {sums.mean / rows, sums.least / rows};
}

std::vector<double> top_k_accuracy(std::span<const int> labels,
                                   std::span<const std::vector<int>> guesses) {
  std::vector<double> shares;
  std::vector<bool> right(labels.size());
  for (const std::vector<int>& guess : guesses) {
    for (size_t i = 0; i < labels.size(); ++i) right[i] = right[i] || guess[i] == labels[i];
    shares.push_back(static_cast<double>(std::count(right.begin(), right.end(), true)) /
                     static_cast<double>(labels.size()));
  }
  return shares;
}

// A B has the eigenvalues of sqrt(A) B sqrt(A), which is symmetric.
double frechet_distance(std::span<const float> a, std::span<const float> b, int width) {
  const Moments first(a, width);
  const Moments second(b, width);
  const Eigen::MatrixXd root = square_root(first.covariance);
  return (first.mean - second.mean).squaredNorm() + first.covariance.trace() +
         second.covariance.trace() - 2 * square_root(root * second.covariance * root).trace();
}

}  // namespace fillnet
