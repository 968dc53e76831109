// A stream with its own copies of the trained networks, so that it can work beside others.
#pragma once

#include <optional>

#include "models/mixture/member.hpp"

namespace fillnet::mixture {

// The prefix of a second ensemble's tensors, which is for draws, and the name of the drawers'
// reaches.
inline constexpr const char* kForDraws = "draws.";
inline constexpr const char* kReaches = "reaches";

Ensemble make_ensemble(Stream&, const Layout&, const Tensors&, const std::string& prefix);

// A small network's kernels are too short to share among a CPU's threads, which do better to take
// whole batches, each at a desk of its own. Returns how many should, or 1 if sharing is the better.
int count_desks(const Layout&, const Tensors&, int threads);

// Networks are brought to the device when they are first needed. The arguments must outlive it.
class Desk {
 public:
  Desk(std::shared_ptr<Stream>, const Layout&, const Tensors& weights);

  Ensemble& members();

  // Of the ensemble that draws: the second if there is one.
  int drawer_count() const { return drawer_count_; }

  // The network for this draw. Only the latest is kept.
  Member& drawer(int index);

  // Empty unless the drawers trained on resamples.
  Matrix<const float> reaches();

 private:
  std::shared_ptr<Stream> stream_;
  const Layout& layout_;
  const Tensors& weights_;
  std::string drawer_prefix_;
  int drawer_count_;
  Ensemble members_;
  std::optional<Member> drawer_;
  int drawer_index_ = 0;
  Buffer<float> reaches_;
};

}  // namespace fillnet::mixture
