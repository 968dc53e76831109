add_executable(example_spirals spirals.cpp)
target_link_libraries(example_spirals PRIVATE fillnet_engine)

# It fails unless the network learns.
if(FILLNET_TESTS)
  add_test(NAME example_spirals COMMAND example_spirals)
endif()
