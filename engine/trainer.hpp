// The one training loop. A model describes each stage of its training, and the trainer runs it:
// batches, optimisers, the step graph, validation, early stopping, progress and checkpoints.
#pragma once

#include <chrono>
#include <functional>
#include <span>

#include "engine/adam.hpp"
#include "engine/batches.hpp"
#include "engine/dense.hpp"
#include "engine/monitor.hpp"

namespace fillnet {

// What a model's step works with.
struct Step {
  const Batches& batches;
  float* row_losses;           // for the loss kernels, one for each row of each member
  std::span<Adam> optimisers;  // one for each of the stage's learners; none in validation

  bool training() const { return !optimisers.empty(); }
  Dropout dropout() const { return training() ? Dropout(batches.random("dropout")) : std::nullopt; }
};

struct Learner {
  Parameters* parameters;
  AdamSettings adam;
};

struct Stage {
  std::string name;
  std::vector<Learner> learners;

  // Runs one batch forward and, in training, backward. It is captured: see step_graph.hpp.
  std::function<void(const Step&)> step;

  RowLists training_rows;

  // With these, the stage ends once their loss has stopped falling, and keeps its best weights.
  RowLists validation_rows;
  int validations = 20;  // how many, spread over the steps
  int patience = 4;      // validations in a row that may fail to improve
  double tolerance =
      0;  // a loss within this share of the best is put down to noise, and counts as one

  // If set, the weights that are validated and kept are a running average over about this share of
  // the steps so far. It is as good at any moment as the weights after a decay of the learning
  // rate.
  double averaged_share = 0;

  // For rows that take turns on the device. It is called before any steps of an epoch, counted from
  // 0, and may be called again for the same one.
  std::function<void(int epoch, int epochs)> before_epoch;

  int batch = 0;  // in a team, this rank's part of it
  int steps = 0;
  double share = 1;  // of the whole run's work, for the progress bar
};

// Holds out this share of the rows, but no more than `most`, chosen at random.
struct RowSplit {
  std::vector<int> training, validation;
};
RowSplit split_rows(std::vector<int> rows, double share, int most, Random);

class Trainer {
 public:
  Trainer(Stream& stream, const Monitor& monitor, Random random)
      : stream_(stream), monitor_(monitor), random_(random) {}

  // Stages of one run need distinct names. Throws if the loss or a weight is not finite.
  void train(const Stage&);

  // The final weights of the network of this name, from a stage that has ended.
  Tensors weights_of(const std::string& network) const;

  Stream& stream() const { return stream_; }
  Random random() const { return random_; }

 private:
  using Clock = std::chrono::steady_clock;

  bool checkpoint_is_due() const;

  Stream& stream_;
  const Monitor& monitor_;
  Random random_;
  double done_ = 0;
  Tensors finished_;  // the part of a checkpoint that earlier stages left
  Clock::time_point last_checkpoint_ = Clock::now();
};

}  // namespace fillnet
