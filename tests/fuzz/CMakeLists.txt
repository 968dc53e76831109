add_executable(test_fuzz mutation_test.cpp targets.cpp)
target_link_libraries(test_fuzz PRIVATE fillnet_test_main fillnet_io)
add_test(NAME fuzz COMMAND test_fuzz)

# tests/fuzz/run sets this, with the compiler and the flags that it needs.
option(FILLNET_FUZZ "Build the libFuzzer program" OFF)
if(FILLNET_FUZZ)
  add_executable(fuzzer entry.cpp targets.cpp)
  target_link_libraries(fuzzer PRIVATE fillnet_io)
  target_link_options(fuzzer PRIVATE -fsanitize=fuzzer)
endif()
