# Sets FILLNET_HAS_MPI. Only the module in apps/mpi links to the library.
option(FILLNET_MPI "Share a job between the ranks of mpirun, if there is an MPI library" ON)
set(FILLNET_HAS_MPI OFF)
if(FILLNET_MPI)
  set(MPI_CXX_SKIP_MPICXX ON)
  find_package(MPI QUIET COMPONENTS CXX)
  set(FILLNET_HAS_MPI ${MPI_CXX_FOUND})
endif()
message(STATUS "fillnet: MPI ${FILLNET_HAS_MPI}")
