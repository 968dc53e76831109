// The only file that knows MPI. It is a module, which fillnet loads when mpirun has started it: any
// other run neither waits for the library nor needs it. MPI ends the job if one of its calls fails.
#include <mpi.h>

#include <algorithm>
#include <cstdint>

#include "kernels/team.hpp"

namespace fillnet {
namespace {

// MPI counts in an int.
template <class T, class Call>
void in_parts(std::span<T> values, Call call) {
  constexpr size_t kMost = size_t{1} << 28;
  for (size_t first = 0; first < values.size(); first += kMost) {
    call(&values[first], static_cast<int>(std::min(kMost, values.size() - first)));
  }
}

template <class T>
void sum_as(MPI_Datatype type, std::span<T> values) {
  in_parts(values, [&](T* part, int count) {
    MPI_Allreduce(MPI_IN_PLACE, part, count, type, MPI_SUM, MPI_COMM_WORLD);
  });
}

class MpiTeam : public Team {
 public:
  MpiTeam() {
    int provided = 0;
    MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    MPI_Comm machine = MPI_COMM_NULL;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
    MPI_Comm_rank(machine, &local_rank);
    MPI_Comm_size(machine, &local_size);
    MPI_Comm_free(&machine);
  }

  void sum(std::span<float> values) override { sum_as(MPI_FLOAT, values); }
  void sum(std::span<double> values) override { sum_as(MPI_DOUBLE, values); }

  std::string broadcast(std::string bytes) override {
    uint64_t length = bytes.size();
    MPI_Bcast(&length, 1, MPI_UINT64_T, 0, MPI_COMM_WORLD);
    bytes.resize(length);
    in_parts(std::span(bytes),
             [](char* part, int count) { MPI_Bcast(part, count, MPI_CHAR, 0, MPI_COMM_WORLD); });
    return bytes;
  }

  // The length goes first, and waits to be received: so a rank cannot flood rank 0.
  void send(const std::string& bytes) override {
    const uint64_t length = bytes.size();
    MPI_Ssend(&length, 1, MPI_UINT64_T, 0, 0, MPI_COMM_WORLD);
    in_parts(std::span(bytes), [](const char* part, int count) {
      MPI_Send(part, count, MPI_CHAR, 0, 0, MPI_COMM_WORLD);
    });
  }

  std::string receive(int from) override {
    uint64_t length = 0;
    MPI_Recv(&length, 1, MPI_UINT64_T, from, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    std::string bytes(length, '\0');
    in_parts(std::span(bytes), [&](char* part, int count) {
      MPI_Recv(part, count, MPI_CHAR, from, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    });
    return bytes;
  }

  void leave(int status) override {
    if (status != 0) MPI_Abort(MPI_COMM_WORLD, status);
    nccl.reset();
    MPI_Finalize();
  }
};

}  // namespace
}  // namespace fillnet

extern "C" [[gnu::visibility("default")]] fillnet::Team* fillnet_join_team() {
  static fillnet::Team* const team = new fillnet::MpiTeam;  // it lasts as long as the process
  return team;
}
