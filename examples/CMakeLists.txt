add_executable(example_spirals spirals.cpp)
target_link_libraries(example_spirals PRIVATE fillnet_engine)

add_executable(example_fill_matrix fill_matrix/main.cpp)
target_link_libraries(example_fill_matrix PRIVATE fillnet::fillnet)

# Each fails unless its network learns.
if(FILLNET_TESTS)
  add_test(NAME example_spirals COMMAND example_spirals)
  add_test(NAME example_fill_matrix COMMAND example_fill_matrix)
endif()
