// NCCL is loaded when a team first averages, and is no part of the CUDA toolkit. So the little that
// is used of it, all unchanged since version 2.10, is declared here.
#include <dlfcn.h>

#include <array>
#include <stdexcept>
#include <string>

#include "kernels/cuda/gpu.cuh"
#include "kernels/rank_average.hpp"

namespace fillnet {
namespace {

using NcclId = std::array<char, 128>;
constexpr int kNcclFloat = 7;
constexpr int kNcclAverage = 4;

template <class Function>
Function* find_nccl(const char* name) {
  static void* const library = dlopen("libnccl.so.2", RTLD_LAZY);
  void* const function = library == nullptr ? nullptr : dlsym(library, name);
  if (function == nullptr) {
    throw std::runtime_error(
        "ranks that train on GPUs need NCCL, and libnccl.so.2 did not load. Install it, or use "
        "--device cpu");
  }
  return reinterpret_cast<Function*>(function);
}

template <class... Arguments>
void call_nccl(const char* name, Arguments... arguments) {
  const int status = find_nccl<int(Arguments...)>(name)(arguments...);
  if (status == 0) return;
  throw std::runtime_error(std::string(name) +
                           " failed: " + find_nccl<const char*(int)>("ncclGetErrorString")(status));
}

std::shared_ptr<void> connect(Team& team) {
  int gpus = 0;
  check(cudaGetDeviceCount(&gpus), "find a GPU");
  if (team.local_size > gpus) {
    throw std::runtime_error("each rank needs a GPU of its own to train on, and this machine has " +
                             std::to_string(gpus) + " for " + std::to_string(team.local_size) +
                             " ranks. Start fewer, or use --device cpu");
  }
  NcclId id{};
  if (team.rank == 0) call_nccl("ncclGetUniqueId", &id);
  team.broadcast({id.begin(), id.end()}).copy(id.data(), id.size());
  void* communicator = nullptr;
  call_nccl("ncclCommInitRank", &communicator, team.size, id, team.rank);
  return {communicator, [](void* done) { find_nccl<int(void*)>("ncclCommDestroy")(done); }};
}

}  // namespace

// A step runs once before it is captured, so no capture has to connect.
void run_on_gpu(const RankAverage& k, Gpu& gpu) {
  if (!k.team->nccl) k.team->nccl = connect(*k.team);
  call_nccl("ncclAllReduce", k.values, k.values, k.count, kNcclFloat, kNcclAverage,
            k.team->nccl.get(), gpu.stream());
}

void choose_gpu(const Team& team) {
  int gpus = 0;
  if (cudaGetDeviceCount(&gpus) != cudaSuccess || gpus < 2) return;
  check(cudaSetDevice(team.local_rank % gpus), "choose a GPU");
}

}  // namespace fillnet
