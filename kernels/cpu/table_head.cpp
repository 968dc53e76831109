// Only about one cell in five has a target. Those numbers are queued, and worked together,
// with one in each lane of a vector.
#include "kernels/table_head.hpp"

#include <span>

#include "kernels/cpu/loops.hpp"

namespace fillnet {
namespace {

template <class T>
class NumberQueue {
 public:
  NumberQueue(const TableLoss& k, float scale) : k_(k), scale_(scale) {}

  void add(int row, int cell) {
    const int first = k_.head.first_output(cell);
    const float* const outputs = k_.head.outputs[row] + first;
    for (int i = 0; i < kOutputsPerNumber; ++i) outputs_[i][count_] = outputs[i];
    fills_[count_] = k_.head.filled[row][cell];
    least_spreads_[count_] = k_.head.least_spreads[0][cell];
    targets_[count_] = k_.targets[row][cell];
    rows_[count_] = row;
    destinations_[count_] = k_.gradients.as<T>()[row] + first;
    if (++count_ == kLanes) flush();
  }

  void flush() {
    const LossWeights weights = k_.weights;
    const float scale = scale_;
    float losses[kLanes];
    T gradients[kOutputsPerNumber][kLanes];
    for (int lane = 0; lane < kLanes; ++lane) {
      const GaussianMixture mixture([&](int i) { return outputs_[i][lane]; }, fills_[lane],
                                    least_spreads_[lane]);
      losses[lane] = mixture.loss(targets_[lane], weights, [&](int i, float gradient) {
        gradients[i][lane] = scale * gradient;
      });
    }
    for (int lane = 0; lane < count_; ++lane) {
      for (int i = 0; i < kOutputsPerNumber; ++i) destinations_[lane][i] = gradients[i][lane];
      k_.row_losses[rows_[lane]] += scale * losses[lane];
    }
    count_ = 0;
  }

 private:
  static constexpr int kLanes = 32;

  const TableLoss& k_;
  float scale_;
  int count_ = 0;
  float outputs_[kOutputsPerNumber][kLanes] = {};
  float fills_[kLanes] = {}, least_spreads_[kLanes] = {}, targets_[kLanes] = {};
  int rows_[kLanes] = {};
  T* destinations_[kLanes] = {};
};

template <class T>
void loss_of_rows(const TableLoss& k, int first, int last) {
  const Matrix<T> gradients = k.gradients.as<T>();
  const float scale = 1 / static_cast<float>(gradients.rows);
  std::fill(gradients[first], gradients[last], T(0.f));
  NumberQueue<T> numbers(k, scale);
  int* const hidden = cpu::scratch<int>(k.targets.cols + 1);

  for (int row = first; row < last; ++row) {
    int count = 0;  // listed without a branch, which would be mispredicted all the time
    for (int cell = 0; cell < k.targets.cols; ++cell) {
      hidden[count] = cell;
      count += is_nan(k.targets[row][cell]) ? 0 : 1;
    }
    for (const int cell : std::span(hidden, count)) {
      if (cell < k.head.numbers()) {
        numbers.add(row, cell);
        continue;
      }
      T* const to = gradients[row] + k.head.first_output(cell);
      k.row_losses[row] += k.head.category(row, cell).loss(
          static_cast<int>(k.targets[row][cell]), scale * k.weights.category,
          [to](int i, float gradient) { to[i] = gradient; });
    }
  }
  numbers.flush();
}

}  // namespace

void run_on_cpu(const TableLoss& k, Share share) {
  cpu::with_type(k.gradients, [&]<class T>(Matrix<T> gradients) {
    cpu::for_each_block(share, gradients, 64,
                        [&](int, int first, int last) { loss_of_rows<T>(k, first, last); });
  });
}

}  // namespace fillnet
