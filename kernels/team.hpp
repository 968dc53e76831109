// The processes that share one job, as `mpirun` starts them. Each is a rank.
//
// Every rank must make the same calls in the same order, `send` and `receive` aside.
#pragma once

#include <memory>
#include <span>
#include <string>

namespace fillnet {

class Team {
 public:
  virtual ~Team() = default;

  // Replaces each value by its sum over the ranks.
  virtual void sum(std::span<float>) = 0;
  virtual void sum(std::span<double>) = 0;

  // Returns rank 0's bytes.
  virtual std::string broadcast(std::string) = 0;

  // From another rank to rank 0.
  virtual void send(const std::string&) = 0;
  virtual std::string receive(int from) = 0;

  // The last call. With a status other than 0 it ends every rank, and does not return.
  virtual void leave(int status) = 0;

  int rank = 0;
  int size = 1;
  int local_rank = 0;  // among the ranks on this machine
  int local_size = 1;

  std::shared_ptr<void> nccl;  // which the GPU back end creates on first use
};

// A null team is one process alone.
inline int rank_in(const Team* team) { return team == nullptr ? 0 : team->rank; }
inline int size_of(const Team* team) { return team == nullptr ? 1 : team->size; }

}  // namespace fillnet
