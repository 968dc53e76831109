#include "apps/common/ranks.hpp"

#include <dlfcn.h>
#include <unistd.h>

#include <cstdlib>
#include <filesystem>
#include <optional>

#include "engine/stream.hpp"
#include "io/text.hpp"
#include "kernels/rank_average.hpp"

namespace fillnet {
namespace {

Team* joined = nullptr;

std::optional<int> number_in(const char* variable) {
  const char* text = std::getenv(variable);
  if (text == nullptr || *text == '\0') return std::nullopt;
  return static_cast<int>(std::strtol(text, nullptr, 10));
}

// As Open MPI's mpirun tells it, or MPICH's and Slurm's srun.
int launched_ranks() {
  if (const auto ranks = number_in("OMPI_COMM_WORLD_SIZE")) return *ranks;
  if (const auto ranks = number_in("PMI_SIZE")) return *ranks;
  return number_in("PMIX_RANK") ? number_in("SLURM_STEP_NUM_TASKS").value_or(1) : 1;
}

Team* load_team() {
  const auto folder = std::filesystem::read_symlink("/proc/self/exe").parent_path().parent_path();
  // Open MPI's own modules need its symbols.
  void* module = dlopen((folder / "lib/fillnet/mpi.so").c_str(), RTLD_NOW | RTLD_GLOBAL);
  void* join = module == nullptr ? nullptr : dlsym(module, "fillnet_join_team");
  if (join == nullptr) fail("ranks need the MPI module, which did not load: {}", dlerror());
  return reinterpret_cast<Team* (*)()>(join)();
}

}  // namespace

Team* join_ranks(DeviceOptions& options) {
  const int launched = launched_ranks();
  if (!FILLNET_HAS_MPI || number_in("FILLNET_MPI").value_or(launched - 1) == 0) return nullptr;
  joined = load_team();
  if (joined->size < launched) {
    fail(
        "the ranks cannot reach each other. Use the mpirun of the MPI that fillnet was built with");
  }
  if (options.threads == 0) {
    const auto cores = static_cast<int>(sysconf(_SC_NPROCESSORS_ONLN));
    options.threads = std::clamp(cores / joined->local_size, 1, thread_count(options));
  }
  if constexpr (FILLNET_HAS_CUDA) {
    if (options.device != Device::cpu) choose_gpu(*joined);
  }
  return joined;
}

Team* joined_ranks() { return joined; }

void check_same_job(Team* team, const std::string& job) {
  if (team == nullptr || team->broadcast(job) == job) return;
  fail(
      "its files or flags are not those of rank 0. Ranks share one job; to give each a job of its "
      "own, set FILLNET_MPI=0");
}

}  // namespace fillnet
