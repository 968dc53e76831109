add_executable(bench_step step.cpp)
target_link_libraries(bench_step PRIVATE fillnet_models CLI11::CLI11)

add_executable(bench_mar mar.cpp)
target_link_libraries(bench_mar PRIVATE fillnet_apps)

if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/kernels/CMakeLists.txt)
  add_subdirectory(kernels)
endif()
