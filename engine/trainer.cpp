#include "engine/trainer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <numeric>

#include "engine/host_random.hpp"
#include "engine/step_graph.hpp"

namespace fillnet {
namespace {

constexpr double kNotMeasured = std::numeric_limits<double>::quiet_NaN();

// Ranks must decide alike, and so decide by this.
double mean_over(Team* team, double value) {
  if (team != nullptr) team->sum(std::span(&value, 1));
  return value / size_of(team);
}

void check_same_device(Team* team, Backend& backend) {
  const std::string own = fmt::format("{} in {}", backend.gpu() != nullptr ? "cuda" : "cpu",
                                      name_of(backend.precision()));
  const std::string first = team != nullptr ? team->broadcast(own) : own;
  if (own == first) return;
  throw std::runtime_error(fmt::format(
      "it would train on {}, and rank 0 on {}. Set --device and --precision", own, first));
}

// A stage's step over one set of rows, ready to be replayed.
class Pass {
 public:
  Pass(Stream& stream, const Stage& stage, const RowLists& rows, int planned_steps, Random random,
       Team* team)
      : batches(stream, rows, stage.batch, planned_steps, random, team),
        stream_(stream),
        team_(team),
        name_(stage.name),
        row_losses_(stream, {1, 1, batches.members() * stage.batch}),
        graph_(stream, team != nullptr ? 1 : batches.members(), [this, &stage] {
          stage.step({batches, row_losses_.data, optimisers});
          batches.advance();
        }) {}
  Pass(const Pass&) = delete;

  // Runs the steps from `first` up to `last`, and returns their mean loss.
  double run(int first, int last) {
    clear<float>(stream_, row_losses_);
    for (int step = first; step < last;) {
      const int count = std::min(batches.seek(step), last - step);
      graph_.run(count);
      step += count;
    }
    const std::vector<float> sums = download<float>(stream_, row_losses_);
    const double total = mean_over(team_, std::accumulate(sums.begin(), sums.end(), 0.));
    if (!std::isfinite(total)) {
      throw std::runtime_error(fmt::format(
          "training diverged: the loss of the {} is not finite. Try a lower learning rate", name_));
    }
    return total / batches.members() / (last - first);
  }

  Batches batches;
  std::vector<Adam> optimisers;

 private:
  Stream& stream_;
  Team* team_;
  std::string name_;
  Buffer<float> row_losses_;
  StepGraph graph_;
};

// A stage in progress: all that a checkpoint must hold.
class Run {
 public:
  Run(Stream& stream, const Stage& stage, Random random, Team* team)
      : stage_(stage), training_(stream, stage, stage.training_rows, stage.steps, random, team) {
    const int batch = stage.batch * size_of(team);
    epoch_steps_ = divide_up(static_cast<int>(stage.training_rows[0].size()), batch);
    for (const auto& [parameters, adam] : stage.learners) {
      training_.optimisers.emplace_back(*parameters, adam, training_.batches.steps(), team);
    }
    for (const Learner& learner : stage.learners) {
      if (stage.averaged_share > 0) averages_.push_back(learner.parameters->make_arena());
    }
    if (stage.validation_rows.empty() || stage.validation_rows[0].empty()) return;

    // A few rows are gone through several times, with other random draws, to steady the loss.
    constexpr int kLeastRows = 1024;
    const int rows = std::max(static_cast<int>(stage.validation_rows[0].size()), kLeastRows);
    validation_steps_ = divide_up(rows, batch);
    validation_.emplace(stream, stage, stage.validation_rows, validation_steps_,
                        random.fork("validation"), team);
    for (const Learner& learner : stage.learners) best_.push_back(learner.parameters->make_arena());
  }

  int step() const { return step_; }
  bool ended() const { return step_ >= stage_.steps || failures_ >= stage_.patience; }

  // Takes up to `count` steps. Returns their loss, and the validation loss if one fell due.
  std::pair<double, double> advance(int count) {
    if (stage_.before_epoch) {
      stage_.before_epoch(step_ / epoch_steps_, divide_up(stage_.steps, epoch_steps_));
      count = std::min(count, epoch_steps_ - step_ % epoch_steps_);
    }
    const int to_validate = next_of(validation_ ? stage_.validations : 1);
    const int to_average = next_of(averages_.empty() ? 1 : kAverages);
    const int last = step_ + std::min(count, std::min(to_validate, to_average) - step_);
    const double loss = training_.run(step_, last);
    step_ = last;
    if (step_ == to_average) average();
    return {loss, validation_ && step_ == to_validate ? validate() : kNotMeasured};
  }

  // Leaves the learners with their final weights, and saves those alone.
  void finish(Tensors& tensors) {
    const std::vector<Allocation>& kept = validation_ ? best_ : averages_;
    for (size_t i = 0; i < kept.size(); ++i) stage_.learners[i].parameters->copy_from(kept[i]);
    for (const Learner& learner : stage_.learners) learner.parameters->save(tensors);
  }

  void save(Tensors& tensors) const {
    tensors[stage_.name + ".progress"] = vector_tensor({1. * step_, 1. * failures_, best_loss_});
    for (size_t i = 0; i < stage_.learners.size(); ++i) {
      stage_.learners[i].parameters->save(tensors);
      training_.optimisers[i].save(tensors);
      if (validation_) stage_.learners[i].parameters->save(best_[i], ".best", tensors);
      if (!averages_.empty())
        stage_.learners[i].parameters->save(averages_[i], ".average", tensors);
    }
  }

  void resume(const Tensors& tensors) {
    if (!tensors.contains(stage_.name + ".progress")) return;
    const std::vector<double>& progress = doubles(tensors, stage_.name + ".progress", {3});
    step_ = static_cast<int>(std::clamp<double>(progress[0], 0, stage_.steps));
    failures_ = static_cast<int>(std::clamp<double>(progress[1], 0, stage_.patience));
    best_loss_ = progress[2];
    for (size_t i = 0; i < stage_.learners.size(); ++i) {
      stage_.learners[i].parameters->load(tensors);
      training_.optimisers[i].load(tensors);
      if (validation_) stage_.learners[i].parameters->load(best_[i], ".best", tensors);
      if (!averages_.empty())
        stage_.learners[i].parameters->load(averages_[i], ".average", tensors);
    }
  }

 private:
  static constexpr int kAverages = 200;  // updates of the running average in a whole stage

  int interval_of(int times) const { return divide_up(stage_.steps, times); }

  // The step at which a thing that is done so many times in the stage is next due.
  int next_of(int times) const {
    return std::min(round_up(step_ + 1, interval_of(times)), stage_.steps);
  }

  void average() {
    const double earlier = divide_up(step_, interval_of(kAverages)) - 1;
    const auto share = static_cast<float>(1 / (1 + stage_.averaged_share * earlier));
    for (size_t i = 0; i < averages_.size(); ++i)
      stage_.learners[i].parameters->average_into(averages_[i], share);
  }

  void swap_averages() {
    for (size_t i = 0; i < averages_.size(); ++i)
      stage_.learners[i].parameters->swap_with(averages_[i]);
  }

  double validate() {
    swap_averages();
    const double loss = validation_->run(0, validation_steps_);
    if (loss - best_loss_ < stage_.tolerance * std::abs(best_loss_)) {
      best_loss_ = std::min(loss, best_loss_);
      failures_ = 0;
      for (size_t i = 0; i < best_.size(); ++i) stage_.learners[i].parameters->copy_to(best_[i]);
    } else {
      ++failures_;
    }
    swap_averages();
    return loss;
  }

  const Stage& stage_;
  Pass training_;
  std::optional<Pass> validation_;
  int epoch_steps_ = 0;
  int validation_steps_ = 0;
  int step_ = 0;
  int failures_ = 0;
  double best_loss_ = std::numeric_limits<double>::max();
  std::vector<Allocation> averages_, best_;  // for each learner
};

}  // namespace

RowSplit split_rows(std::vector<int> rows, double share, int most, Random random) {
  std::shuffle(rows.begin(), rows.end(), host_generator(random));
  const int held_out = std::min(static_cast<int>(share * static_cast<double>(rows.size())), most);
  return {{rows.begin() + held_out, rows.end()}, {rows.begin(), rows.begin() + held_out}};
}

bool Trainer::checkpoint_is_due() const {
  const std::chrono::duration<double> since = Clock::now() - last_checkpoint_;
  return monitor_.on_checkpoint && since.count() >= monitor_.checkpoint_seconds;
}

Tensors Trainer::weights_of(const std::string& network) const {
  return {finished_.lower_bound(network + '.'), finished_.lower_bound(network + char{'.' + 1})};
}

void Trainer::train(const Stage& stage) {
  const std::string finished = stage.name + ".finished";
  const double done_before = done_;
  done_ = std::min(done_ + stage.share, 1.);

  if (monitor_.resume.contains(finished)) {
    for (const Learner& learner : stage.learners) {
      learner.parameters->load(monitor_.resume);
      learner.parameters->save(finished_);
    }
    finished_[finished] = vector_tensor({1});
    return;
  }

  check_same_device(monitor_.team, stream_.backend());
  Run run(stream_, stage, random_.fork(stage.name), monitor_.team);
  run.resume(monitor_.resume);
  const std::string device = stream_.backend().description();

  // The host looks in a hundred times, or more if that would leave it deaf for long.
  constexpr double kLongestSilence = 0.1;  // seconds
  const int most_steps = divide_up(stage.steps, 100);
  for (int count = 1; !run.ended();) {
    const auto start = Clock::now();
    const auto [loss, validation_loss] = run.advance(count);
    const double seconds = std::chrono::duration<double>(Clock::now() - start).count();
    if (mean_over(monitor_.team, seconds) < kLongestSilence)
      count = std::min(2 * count, most_steps);

    if (checkpoint_is_due()) {
      Tensors checkpoint = finished_;
      run.save(checkpoint);
      monitor_.on_checkpoint(checkpoint);
      last_checkpoint_ = Clock::now();
    }
    const double done = run.ended() ? done_ : done_before + stage.share * run.step() / stage.steps;
    if (monitor_.on_progress) {
      monitor_.on_progress({device, stage.name, done, run.step(), loss, validation_loss});
    }
  }
  run.finish(finished_);
  finished_[finished] = vector_tensor({1});
}

}  // namespace fillnet
