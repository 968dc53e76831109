// What the caller of a training run sees of it. Every member is optional.
#pragma once

#include <functional>
#include <string>

#include "engine/tensors.hpp"
#include "kernels/team.hpp"

namespace fillnet {

struct Progress {
  std::string device;      // "cpu (2 threads, bf16)"
  std::string stage;       // the network in training
  double done;             // the share of the whole run's work, 0 to 1
  int64_t step;            // within the stage
  double loss;             // the mean since the last report
  double validation_loss;  // NaN if it was not measured at this step
};

struct Monitor {
  // Called between steps, some hundreds of times in a run. It may throw to end the run.
  std::function<void(const Progress&)> on_progress;

  // Called every `checkpoint_seconds` with all that is needed to go on from there.
  std::function<void(const Tensors&)> on_checkpoint;
  double checkpoint_seconds = 60;

  // A checkpoint of a run on the same data with the same settings. The result is then the one that
  // the unbroken run would have given.
  Tensors resume;

  // The ranks that train together, each on a part of every batch. All need the same data, settings
  // and `resume`, and all end with the same weights.
  Team* team = nullptr;
};

}  // namespace fillnet
