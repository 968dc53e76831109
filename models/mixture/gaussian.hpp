// The Gaussian behind the GaussianFill kernel, fitted to rows with holes by
// expectation-maximisation.
#pragma once

#include <vector>

namespace fillnet::mixture {

// Scaled numbers, a column at a time. A hole is NaN.
using NumberColumns = std::vector<std::vector<float>>;

// The size of the groups into which this many columns are split.
int group_size_for(int columns);

// An order of the columns in which each group holds columns that are correlated.
std::vector<int> group_columns(const NumberColumns&);

// Fits one group. Writes each column's mean, and its covariances with `stride` entries between
// columns.
void fit_gaussian(const NumberColumns& columns, float* means, float* covariances, int stride);

}  // namespace fillnet::mixture
