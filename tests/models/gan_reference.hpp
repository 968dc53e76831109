// One step of a GAN on a device, and the means to write its losses out again in fp64, as the paper
// has them. Their finite differences must be the gradients that the step applied.
#pragma once

#include <fmt/format.h>

#include <deque>

#include "models/gan/gan.hpp"
#include "models/rows.hpp"
#include "tests/devices.hpp"

namespace fillnet::testing {

using Row = std::vector<double>;
using Rows = std::vector<Row>;

// M(x, m, y)
inline Row masked(const Row& x, const Row& m, const Row& y) {
  Row result;
  for (size_t j = 0; j < x.size(); ++j) result.push_back(std::lerp(y[j], x[j], m[j]));
  return result;
}
inline Row masked(const Row& x, const Row& m, double y) { return masked(x, m, Row(x.size(), y)); }

template <class Term>
double sum_over(size_t count, const Term& term) {
  double sum = 0;
  for (size_t i = 0; i < count; ++i) sum += term(i);
  return sum;
}

template <class Term>
double mean_over(size_t count, const Term& term) {
  return sum_over(count, term) / static_cast<double>(count);
}

inline double squared(double x) { return x * x; }

class GanStep {
 public:
  // With no learning rate the weights stay put, and with no momentum Adam's mean is the gradient.
  GanStep(Device device, const Data& data, gan::Recipe wanted, decltype(&gan::make_gamin) make,
          size_t stage_index)
      : recipe(std::move(wanted)),
        stream_({device, Precision::fp32, 1}),
        features(data),
        set(stream_, features, data, first_rows(data.rows())),
        shop_{stream_, features, recipe, {7}, set.means} {
    recipe.beta1 = recipe.main.learning_rate = recipe.gamin.warm_up.learning_rate = 0;
    const auto gan = make(shop_, 1);
    const std::vector<Stage> stages = gan->stages(set);
    const Stage& stage = stages.at(stage_index);
    const Batches& batches =
        batches_.emplace(stream_, stage.training_rows, stage.batch, 1, Random{3});
    batches_->seek(0);

    std::vector<Adam> optimisers;
    for (const auto& [parameters, adam] : stage.learners)
      optimisers.emplace_back(*parameters, adam, batches.steps());
    const Buffer<float> row_losses(stream_, {1, 1, stage.batch});
    stage.step({batches, row_losses.data, optimisers});
    for (const Adam& adam : optimisers) adam.save(moments_);

    Tensors tensors;
    for (const Stage& each : stages) {
      for (const Learner& learner : each.learners) learner.parameters->save(tensors);
    }
    for (const auto& [name, tensor] : tensors) {
      const auto& all = std::get<std::vector<float>>(tensor.values);
      weights_[name] = {all.begin(), all.end()};
    }
    batch_.emplace(stream_, features, stage.batch).gather(batches, set);
    x = rows_of(batch_->values);
    m = rows_of(batch_->mask);
  }

  Random random(std::string_view purpose) const { return batches_->random(purpose); }

  // What the step drew from this source.
  Rows draws(Distribution distribution, Random source, int rows, int cols) {
    const Buffer<float> matrix(stream_, {1, rows, cols});
    stream_.run(FillRandom{distribution, source, matrix});
    return rows_of(matrix);
  }

  // The batch's mask, less this share of its observed cells.
  Rows thinned_mask(float share, Random source, int first_row = 0) {
    return rows_of(batch_->withhold(share, source, first_row, recipe.main.batch));
  }

  Row linear(const std::string& network, Row row) const {
    for (int layer = 0; weights_.contains(fmt::format("{}.{}.bias", network, layer)); ++layer) {
      Row next = weights_.at(fmt::format("{}.{}.bias", network, layer));
      const Row& weights = weights_.at(fmt::format("{}.{}.weights", network, layer));
      for (size_t k = 0; k < weights.size(); ++k) {
        const double input = row[k / next.size()];
        next[k % next.size()] += weights[k] * (layer > 0 ? std::max(input, 0.) : input);
      }
      row = next;
    }
    return row;
  }

  Row squashed(const std::string& network, const Row& input) const {
    Row row = linear(network, input);
    for (double& value : row) value = 1 / (1 + std::exp(-value));
    return row;
  }

  double verdict_loss(const std::string& critic, const Row& row, bool wants_real) const {
    const double verdict = linear(critic, row)[0];
    if (recipe.contest == Contest::wasserstein) return wants_real ? -verdict : verdict;
    return squared(verdict - (wants_real ? 1 : 0));
  }

  double critic_loss(const std::string& critic, const Rows& real, const Rows& fake,
                     const Rows& mix) const {
    const auto slope = [&](const Row& row) {
      return std::sqrt(sum_over(row.size(), [&](size_t j) {
        Row moved = row;
        moved[j] += kStep;
        return squared((linear(critic, moved)[0] - linear(critic, row)[0]) / kStep);
      }));
    };
    const double penalty =
        recipe.contest == Contest::wasserstein
            ? mean_over(
                  fake.size(),
                  [&](size_t i) {
                    const Row& own = real[i * real.size() / fake.size()];
                    return squared(slope(masked(own, Row(own.size(), mix[i][0]), fake[i])) - 1);
                  })
            : mean_over(real.size(), [&](size_t i) { return squared(slope(real[i])); });
    return recipe.penalty * penalty +
           mean_over(real.size(), [&](size_t i) { return verdict_loss(critic, real[i], true); }) +
           mean_over(fake.size(), [&](size_t i) { return verdict_loss(critic, fake[i], false); });
  }

  void check_gradients(const std::string& network, const std::function<double()>& loss) {
    Row applied;
    Row slopes;
    for (auto& [name, weights] : weights_) {
      if (!name.starts_with(network + ".")) continue;
      const auto& means = std::get<std::vector<float>>(moments_.at(name + ".adam_mean").values);
      applied.insert(applied.end(), means.begin(), means.end());
      for (double& weight : weights) {
        const double centre = weight;
        const auto loss_at = [&](double moved) { return weight = moved, loss(); };
        slopes.push_back((loss_at(centre + kStep) - loss_at(centre - kStep)) / (2 * kStep));
        weight = centre;
      }
    }
    CAPTURE(network);
    CHECK(std::ranges::any_of(slopes, [](double slope) { return slope != 0; }));
    CHECK(distance(applied, slopes) < 2e-4);
  }

  gan::Recipe recipe;

 private:
  static constexpr double kStep = 1e-5;

  Rows rows_of(Matrix<float> matrix) {
    const std::vector<float> values = download(stream_, matrix);
    Rows rows;
    for (auto row = values.begin(); row != values.end(); row += matrix.cols)
      rows.emplace_back(row, row + matrix.cols);
    return rows;
  }

  Stream stream_;

 public:
  gan::Features features;
  gan::TrainingSet set;
  Rows x, m;  // the batch

 private:
  gan::Workshop shop_;
  std::optional<Batches> batches_;
  std::optional<gan::Batch> batch_;
  std::map<std::string, Row> weights_;
  Tensors moments_;
};

}  // namespace fillnet::testing
