# The benchmark times the tests' table of cases.
if(NOT FILLNET_TESTS)
  add_subdirectory(${PROJECT_SOURCE_DIR}/tests/kernels/cases cases)
endif()
add_executable(bench_kernels chart.cpp main.cpp measure.cpp)
target_link_libraries(bench_kernels PRIVATE fillnet_kernel_cases fillnet_apps nlohmann_json::nlohmann_json)
set_target_properties(bench_kernels PROPERTIES UNITY_BUILD ON)
target_compile_options(bench_kernels PRIVATE -O1)
