find_package(doctest REQUIRED)

add_library(fillnet_test_main STATIC main.cpp)
target_link_libraries(fillnet_test_main PUBLIC doctest::doctest fillnet_options)
target_compile_definitions(fillnet_test_main PUBLIC
  DOCTEST_CONFIG_SUPER_FAST_ASSERTS FILLNET_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_compile_options(fillnet_test_main PUBLIC -O1)  # tests take longer to compile than to run

# fillnet_test(NAME LIBRARIES...) makes the test program test_NAME of the current folder.
function(fillnet_test name)
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  add_executable(test_${name} ${sources})
  target_link_libraries(test_${name} PRIVATE fillnet_test_main ${ARGN})
  add_test(NAME ${name} COMMAND test_${name})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT OMP_WAIT_POLICY=passive)
endfunction()

file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(suite ${suites})
  cmake_path(GET suite PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
