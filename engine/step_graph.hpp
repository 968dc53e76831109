// A step, captured once and then replayed: a CUDA graph on a GPU, a list of calls on the CPU.
//
// The kernels' arguments are frozen at the capture. Whatever changes from step to step must
// therefore live on the device, and the step may neither allocate nor copy to the host.
#pragma once

#include <functional>

#include "engine/stream.hpp"

namespace fillnet {

class StepGraph {
 public:
  StepGraph(Stream& stream, int members, std::function<void()> step)
      : stream_(stream), members_(members), step_(std::move(step)) {}

  void run(int times) {
    if (!graph_ && times > 0) {
      step_();  // once directly, for the libraries to make their plans and load their kernels
      --times;
      graph_ = stream_.backend().capture(members_, step_);
    }
    if (times > 0) graph_(times);
  }

 private:
  Stream& stream_;
  int members_;
  std::function<void()> step_;
  Graph graph_;
};

}  // namespace fillnet
