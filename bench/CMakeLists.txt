add_executable(bench_step step.cpp)
target_link_libraries(bench_step PRIVATE fillnet_apps nlohmann_json::nlohmann_json)

add_executable(bench_mar mar.cpp)
target_link_libraries(bench_mar PRIVATE fillnet_apps)

if(FILLNET_HAS_CUDA)
  add_subdirectory(ladder)
endif()
add_subdirectory(kernels)
