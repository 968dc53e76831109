// Replaces each value by its mean over the ranks of a team: through MPI between CPUs, and through
// NCCL between GPUs. Every rank sends and receives about 8 bytes for each value.
//
// It mixes no members, but takes all at once: so a step that has it is captured as one member.
#pragma once

#include "kernels/backend.hpp"
#include "kernels/team.hpp"

namespace fillnet {

struct RankAverage {
  Team* team = nullptr;
  float* values = nullptr;
  size_t count = 0;
};

void run_on_cpu(const RankAverage&, Share);
void run_on_gpu(const RankAverage&, Gpu&);

// Makes the machine's ranks take its GPUs in turn, if it has any. Only in a build with CUDA.
void choose_gpu(const Team&);

}  // namespace fillnet
