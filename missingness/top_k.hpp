// The measures of GAMIN's paper, for several imputations of the same images, the best first.
#pragma once

#include <span>
#include <vector>

#include "missingness/data.hpp"

namespace fillnet {

// Of each row's RMSE over its holes. Rows with no hole do not count.
struct TopRmse {
  double mean;   // over the rows and the imputations
  double least;  // over the imputations, and then the mean over the rows
};
TopRmse top_k_rmse(const Data& truth, const Data& holed, std::span<const Data> imputations);

// Element k is the share of the rows that one of the first k + 1 guesses labels rightly.
std::vector<double> top_k_accuracy(std::span<const int> labels,
                                   std::span<const std::vector<int>> guesses);

// Between the Gaussians that fit two sets of rows of `width` features, squared as usual:
//
//   |mean a - mean b|^2 + trace(A + B - 2 sqrt(A B))      where A and B are the covariances
double frechet_distance(std::span<const float> a, std::span<const float> b, int width);

}  // namespace fillnet
