if(NOT FILLNET_HAS_MPI)
  return()
endif()
# apps/common/ranks.cpp looks for it at ../lib/fillnet from the executable.
add_library(fillnet_mpi MODULE mpi_team.cpp)
target_link_libraries(fillnet_mpi PRIVATE fillnet_options MPI::MPI_CXX)
set_target_properties(fillnet_mpi PROPERTIES PREFIX "" OUTPUT_NAME mpi
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/fillnet INSTALL_RPATH_USE_LINK_PATH ON)
cmake_path(SET destination NORMALIZE ${CMAKE_INSTALL_BINDIR}/../lib/fillnet)
install(TARGETS fillnet_mpi DESTINATION ${destination} COMPONENT mpi)
