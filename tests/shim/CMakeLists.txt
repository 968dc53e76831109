# test_shim runs the other suites' "gpu:" tests on the real .cu files, compiled as C++ against an
# emulator. The toolkit's headers are needed, but no GPU.
if(NOT FILLNET_HAS_CUDA)
  return()
endif()
find_package(Boost QUIET CONFIG COMPONENTS context)
if(NOT Boost_FOUND)
  message(WARNING "Without Boost.Context, the CUDA code will not be tested on the CPU")
  return()
endif()

set(sanitizers -fsanitize=address,undefined -fno-sanitize-recover=all)

file(GLOB sources CONFIGURE_DEPENDS emulator/*.cpp)
add_library(fillnet_emulator STATIC ${sources})
target_include_directories(fillnet_emulator PUBLIC emulator/include)
target_include_directories(fillnet_emulator SYSTEM PUBLIC ${CUDAToolkit_INCLUDE_DIRS})
# Newer toolkits keep <nv/target> here.
list(TRANSFORM CUDAToolkit_INCLUDE_DIRS APPEND /cccl OUTPUT_VARIABLE cccl)
target_include_directories(fillnet_emulator SYSTEM PUBLIC ${cccl})
target_link_libraries(fillnet_emulator PUBLIC fillnet_options PRIVATE Boost::context)
target_link_options(fillnet_emulator PUBLIC ${sanitizers})

# Compiles these files as the emulator needs them.
function(emulate target)
  set_source_files_properties(${ARGN} PROPERTIES LANGUAGE CXX)
  add_library(${target} OBJECT ${ARGN})
  target_link_libraries(${target} PUBLIC fillnet_emulator)
  # Kernels read memory through other types than it was written with, as CUDA code may.
  target_compile_options(${target} PRIVATE ${sanitizers} -O1 -g1 -fno-strict-aliasing
    -Wno-unknown-pragmas -Wno-maybe-uninitialized
    "SHELL:-include ${CMAKE_CURRENT_SOURCE_DIR}/emulator/device.hpp")
endfunction()

file(GLOB cuda_sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/kernels/cuda/*.cu
                                         ${PROJECT_SOURCE_DIR}/bench/ladder/*.cu)
list(FILTER cuda_sources EXCLUDE REGEX cublas_loader.cu)
emulate(fillnet_emulated_cuda ${cuda_sources})

# A test program with the objects of the suites that have "gpu:" tests.
function(emulated_test_program name)
  add_executable(${name} ${ARGN} $<TARGET_OBJECTS:test_kernels> $<TARGET_OBJECTS:test_engine>
                 $<TARGET_OBJECTS:test_models>)
  target_link_libraries(${name} PRIVATE fillnet_test_main fillnet_kernel_cases fillnet_models fillnet_emulator)
  set_target_properties(${name} PROPERTIES FILLNET_EMULATED ON)
endfunction()

emulated_test_program(test_shim $<TARGET_OBJECTS:fillnet_emulated_cuda>)
add_test(NAME shim COMMAND test_shim --test-case=gpu:* "--test-case-exclude=*large sizes")
add_test(NAME shim_backwards COMMAND test_shim "--test-case=gpu: kernels*references")
set_tests_properties(shim PROPERTIES ENVIRONMENT OMP_WAIT_POLICY=passive)
set_tests_properties(shim_backwards PROPERTIES ENVIRONMENT FILLNET_THREADS_BACKWARDS=1)

include(planted_bugs.cmake)
