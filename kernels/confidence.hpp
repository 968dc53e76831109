// GAMIN's amount of work, and the confidence that follows from it (Eq. 8 to 11 of the paper).
//
// Each row of data has s candidates. The imputer turns candidate i's prior imputation p into a
// refined one r, and the less it has to change, the likelier the candidate was:
//
//   o = mean of m (r - p)^2        u = mean of (1 - m) (r - p)^2
//   W = a o + b u                  C = softmax over the row's candidates of -gamma W
//
// Eq. 12 and 14 are such sums too, weighted by C, which is held constant. So one gradient serves:
//
//   d(C W)/dr = 2 C (a m / observed count + b (1 - m) / missing count) (r - p) = -d(C W)/dp
//
// Memory-bound: 8 bytes per element for the confidence, and 12 for the gradient.
#pragma once

#include "kernels/backend.hpp"
#include "kernels/matrix.hpp"

namespace fillnet {

struct WorkWeights {
  float observed;  // a
  float missing;   // b

  // The weight of one element's square, in a row that has so many observed elements.
  constexpr WorkWeights per_element(float observed_count, int cols) const {
    return {observed / at_least(observed_count, 1),
            missing / at_least(static_cast<float>(cols) - observed_count, 1)};
  }
  constexpr float at(float mask) const { return missing + mask * (observed - missing); }
};

// The candidates of a row of data are successive rows.
struct Refinement {
  Matrix<const float> mask;  // a row for each row of data
  Matrix<const float> prior;
  Matrix<const float> refined;

  constexpr int candidates() const { return prior.rows / mask.rows; }
};

struct Confidence {
  Refinement refinement;
  WorkWeights weights;
  float sharpness = 0;          // gamma
  Matrix<float> work;           // rows of data x candidates
  Matrix<float> confidence;     // likewise
  float* row_losses = nullptr;  // optional; the sum of C W over the number of rows is added
};

struct WorkGradient {
  Refinement refinement;
  WorkWeights weights;
  Matrix<const float> confidence;
  Matrix<float> gradients;  // with respect to r, of the mean over the rows of data

  constexpr float scale(int candidate_row) const {
    const int s = confidence.cols;
    return 2 * confidence[candidate_row / s][candidate_row % s] /
           static_cast<float>(confidence.rows);
  }
};

void run_on_cpu(const Confidence&, Share);
void run_on_gpu(const Confidence&, Gpu&);
void run_on_cpu(const WorkGradient&, Share);
void run_on_gpu(const WorkGradient&, Gpu&);

}  // namespace fillnet
