# A project of its own that uses fillnet: copy this folder to start one.
#
#   cmake -B build -DCMAKE_PREFIX_PATH=WHERE_FILLNET_IS_INSTALLED
#   cmake -B build -DFILLNET_GIT=URL
cmake_minimum_required(VERSION 3.22)
project(fill_matrix LANGUAGES CXX)

if(FILLNET_GIT)
  include(FetchContent)
  FetchContent_Declare(fillnet GIT_REPOSITORY ${FILLNET_GIT} GIT_TAG main)
  FetchContent_MakeAvailable(fillnet)
else()
  find_package(fillnet REQUIRED)
endif()

add_executable(fill_matrix main.cpp)
target_link_libraries(fill_matrix PRIVATE fillnet::fillnet)
