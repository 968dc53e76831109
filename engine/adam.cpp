#include "engine/adam.hpp"

#include "kernels/rank_average.hpp"

namespace fillnet {

Adam::Adam(Parameters& parameters, const AdamSettings& settings, const uint32_t* steps, Team* team)
    : parameters_(parameters),
      settings_(settings),
      steps_(steps),
      team_(team),
      means_(parameters.make_arena()),
      squares_(parameters.make_arena()) {}

AdamTensor Adam::tensor(Parameters::Id id) const {
  return {.weights = parameters_.values(id),
          .rounded = parameters_.rounded(id),
          .gradients = parameters_.gradients(id).data,
          .means = parameters_.in(means_, id).data,
          .squares = parameters_.in(squares_, id).data};
}

void Adam::update() const {
  Stream& stream = parameters_.stream();
  if (team_ != nullptr)
    stream.run(RankAverage{team_, parameters_.gradients(0).data, parameters_.size()});

  const auto learns = [&](Parameters::Id id) {
    return id < parameters_.tensor_count() && parameters_.is_learned(id);
  };
  for (Parameters::Id id = 0; id < parameters_.tensor_count(); ++id) {
    if (learns(id)) {
      // With one member there is one step count, so a run of tensors can pass for a single one.
      AdamTensor run = tensor(id);
      if (const Parameters::Id first = id; parameters_.members() == 1) {
        while (learns(id + 1)) ++id;
        run.weights = parameters_.values(first, id);
      }
      stream.run(AdamUpdate{settings_, steps_, run});
    } else if (team_ != nullptr) {
      const Matrix<float> statistics = parameters_.values(id);  // of this rank's rows
      stream.run(RankAverage{team_, statistics.data, statistics.size()});
    }
  }
}

void Adam::save(Tensors& tensors) const {
  parameters_.save(means_, ".adam_mean", tensors);
  parameters_.save(squares_, ".adam_square", tensors);
}

void Adam::load(const Tensors& tensors) {
  parameters_.load(means_, ".adam_mean", tensors);
  parameters_.load(squares_, ".adam_square", tensors);
}

void finish_backward(Stream& stream, WeightGradients weight_gradients) {
  stream.backend().join();
  const auto [use, adam] = weight_gradients;
  if (use == WeightGradients::Use::store && adam != nullptr) adam->update();
}

}  // namespace fillnet
