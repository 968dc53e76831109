// Sharing a job with the other processes that mpirun has started.
#pragma once

#include <string>

#include "kernels/options.hpp"
#include "kernels/team.hpp"

namespace fillnet {

// Returns null, and loads nothing, in a process that is on its own. Otherwise it also gives this
// rank its GPU and, unless the options name a number, its share of the machine's cores.
Team* join_ranks(DeviceOptions&);

// What join_ranks has returned, if it has been called.
Team* joined_ranks();

// Throws unless every rank has the same description of its work.
void check_same_job(Team*, const std::string& job);

}  // namespace fillnet
