#include "kernels/confidence.hpp"

#include "kernels/cpu/loops.hpp"

namespace fillnet {
namespace {

// Calls body(row, its mask, the weights of its elements) for each row of data.
template <class Body>
void for_each_row_of_data(Share share, const Refinement& refinement, WorkWeights weights,
                          const Body& body) {
  const Shape shape = refinement.mask;
  cpu::for_each_part(share, shape.members, shape.rows,
                     static_cast<double>(refinement.prior.member_size()), [&](int member, int i) {
                       cpu::vectorised([&] {
                         const int row = member * shape.rows + i;
                         const float* const mask = refinement.mask[row];
                         float observed = 0;
#pragma omp simd reduction(+ : observed)
                         for (int j = 0; j < shape.cols; ++j) observed += mask[j];
                         body(row, mask, weights.per_element(observed, shape.cols));
                       });
                     });
}

}  // namespace

void run_on_cpu(const Confidence& k, Share share) {
  const int s = k.refinement.candidates();
  const int cols = k.refinement.mask.cols;
  for_each_row_of_data(share, k.refinement, k.weights,
                       [&](int row, const float* mask, WorkWeights weights) {
                         float* const work = k.work[row];
                         for (int i = 0; i < s; ++i) {
                           const float* const p = k.refinement.prior[row * s + i];
                           const float* const r = k.refinement.refined[row * s + i];
                           float sum = 0;
#pragma omp simd reduction(+ : sum)
                           for (int j = 0; j < cols; ++j)
                             sum += weights.at(mask[j]) * (r[j] - p[j]) * (r[j] - p[j]);
                           work[i] = sum;
                         }

                         float* const confidence = k.confidence[row];
                         const float least = *std::min_element(work, work + s);
                         float total = 0;
                         for (int i = 0; i < s; ++i)
                           total += confidence[i] = fast_exp(k.sharpness * (least - work[i]));
                         float loss = 0;
                         for (int i = 0; i < s; ++i) loss += (confidence[i] /= total) * work[i];
                         if (k.row_losses != nullptr)
                           k.row_losses[row] += loss / static_cast<float>(k.work.rows);
                       });
}

void run_on_cpu(const WorkGradient& k, Share share) {
  const int s = k.refinement.candidates();
  const int cols = k.refinement.mask.cols;
  for_each_row_of_data(share, k.refinement, k.weights,
                       [&](int row, const float* mask, WorkWeights weights) {
                         for (int i = row * s; i < (row + 1) * s; ++i) {
                           const float* const p = k.refinement.prior[i];
                           const float* const r = k.refinement.refined[i];
                           float* const gradients = k.gradients[i];
                           const float scale = k.scale(i);
#pragma omp simd
                           for (int j = 0; j < cols; ++j)
                             gradients[j] = scale * weights.at(mask[j]) * (r[j] - p[j]);
                         }
                       });
}

}  // namespace fillnet
