#include "kernels/confidence.hpp"

#include "tests/kernels/cases/reference.hpp"
#include "tests/kernels/cases/trial.hpp"

namespace fillnet::testing {
namespace {

constexpr int kCandidates = 11;
constexpr WorkWeights kWeights{2, 0.5f};
constexpr float kSharpness = 20;

struct Refined {
  explicit Refined(Trial& t)
      : table{t.shape().members, divide_up(t.shape().rows, kCandidates), kCandidates},
        mask(t.input({table.members, table.rows, t.shape().cols}, Type::fp32, t.integers(2))),
        prior(t.input({table.members, table.rows * kCandidates, mask.cols}, Type::fp32,
                      t.uniform(0, 1))),
        refined(t.input(prior, Type::fp32, t.uniform(0, 1))) {}

  // The mask of this element of a candidate.
  double mask_at(At at) const { return mask(at.member, at.row / kCandidates, at.col); }

  double observed_count(At at) const {
    return reference::sum(mask.cols, [&](int col) { return mask_at({at.member, at.row, col}); });
  }

  // What an element adds to the work, if it is refined to this value.
  double term(At at, double value, double observed) const {
    const double square = std::pow(value - prior(at), 2);
    return mask_at(at) == 1 ? kWeights.observed * square / observed
                            : kWeights.missing * square / (mask.cols - observed);
  }

  // Of an element of the table.
  double work(At entry) const {
    const int row = entry.row * kCandidates + entry.col;
    const double observed = observed_count({entry.member, row, 0});
    return reference::sum(mask.cols, [&](int col) {
      const At at{entry.member, row, col};
      return term(at, refined(at), observed);
    });
  }

  Shape table;  // rows of data x candidates
  const Array &mask, &prior, &refined;
};

void confidence(Trial& t) {
  const Refined in(t);
  const Array& work = t.output(in.table, Type::fp32);
  const Array& confidences = t.output(in.table, Type::fp32);
  const Array& sums = t.updated({1, 1, in.table.all_rows()}, Type::fp32, t.uniform(0, 1));

  t.run(Confidence{{in.mask, in.prior, in.refined}, kWeights, kSharpness, work, confidences, sums});

  // The sum of C times this function of the candidate and its work.
  const auto weighted = [&](int member, int row, const auto& value) {
    double sum = 0;
    double total = 0;
    for (int i = 0; i < kCandidates; ++i) {
      const double amount = in.work({member, row, i});
      sum += std::exp(-kSharpness * amount) * value(i, amount);
      total += std::exp(-kSharpness * amount);
    }
    return sum / total;
  };
  t.expect("work", work, [&](At at) { return in.work(at); });
  t.expect("confidence", confidences,
           [&](At at) {
             return weighted(at.member, at.row, [&](int i, double) { return i == at.col ? 1 : 0; });
           },
           {1e-6, 2e-4});
  t.expect("row_losses", sums, [&](At at) {
    const int rows = in.table.rows;
    return sums(at) +
           weighted(at.col / rows, at.col % rows, [](int, double w) { return w; }) / rows;
  });
}

void work_gradient(Trial& t) {
  const Refined in(t);
  const Array& confidences = t.input(in.table, Type::fp32, t.uniform(0, 1));
  const Array& gradients = t.output(in.refined, Type::fp32);

  t.run(WorkGradient{{in.mask, in.prior, in.refined}, kWeights, confidences, gradients});

  t.expect("gradients", gradients,
           [&](At at) {
             const double observed = in.observed_count(at);
             const auto loss = [&](double value) {
               return confidences(at.member, at.row / kCandidates, at.row % kCandidates) *
                      in.term(at, value, observed) / in.table.rows;
             };
             return reference::derivative(loss, in.refined(at));
           },
           {1e-9, 1e-5});
}

const Cases kConfidenceCases{
    {"confidence", confidence},
    {"work_gradient", work_gradient},
};

}  // namespace
}  // namespace fillnet::testing
