cmake_minimum_required(VERSION 3.22)
project(fillnet VERSION 0.1.0 LANGUAGES CXX
        DESCRIPTION "Fills the holes in tables and images")

option(FILLNET_CUDA "Build the CUDA back end if there is a toolkit" ON)
option(FILLNET_TESTS "Build the tests" ON)
option(FILLNET_PYTHON "Build the Python module, which needs nanobind" OFF)
option(FILLNET_WERROR "Fail on compiler warnings and register spills" OFF)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  if(PROJECT_IS_TOP_LEVEL)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
  else()
    # The build type is the other project's to choose, but an engine left unoptimised is useless.
    string(APPEND CMAKE_CXX_FLAGS " -O3 -DNDEBUG")
    add_compile_options("$<$<COMPILE_LANGUAGE:CUDA>:-O3;-DNDEBUG>")
  endif()
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
# The same objects go into the programs, the shared library and the Python module. Hidden symbols
# keep position-independent code as fast as any other.
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_CUDA_VISIBILITY_PRESET hidden)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)  # for dependencies outside the system's folders

include(GNUInstallDirs)
include(cmake/dependencies.cmake)
include(cmake/cuda.cmake)
include(cmake/mpi.cmake)
include(cmake/targets.cmake)

# From the bottom up: each folder uses only those before it.
add_subdirectory(kernels)
add_subdirectory(engine)
add_subdirectory(missingness)
add_subdirectory(io)
add_subdirectory(models)
add_subdirectory(api)
if(NOT PROJECT_IS_TOP_LEVEL)
  return()  # another project wants only fillnet::fillnet
endif()
add_subdirectory(apps)
if(SKBUILD)
  return()  # a wheel holds what apps/python installs
endif()
add_subdirectory(bench)

if(FILLNET_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
add_subdirectory(examples)
include(cmake/install.cmake)
