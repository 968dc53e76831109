# Tests of the tests. Bugs are planted in copies of the sources, in the build folder, each behind a
# switch. With its switch on, each bug must make a test fail in the expected way.
set(planted_files)

# In a copy of FILE, `planted(bug) ? WRONG : RIGHT` takes the place of the expression RIGHT, wherever BEFORE
# precedes it. TEST must then print SYMPTOM. KERNEL narrows the table of cases.
function(plant bug)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "FILE;BEFORE;RIGHT;WRONG;KERNEL;TEST;SYMPTOM" "")
  if(NOT arg_FILE IN_LIST planted_files)
    set(planted_files ${planted_files} ${arg_FILE} PARENT_SCOPE)
    file(READ ${PROJECT_SOURCE_DIR}/${arg_FILE} text_of_${arg_FILE})
  endif()
  set(original "${text_of_${arg_FILE}}")
  string(REPLACE "${arg_BEFORE}${arg_RIGHT}"
                 "${arg_BEFORE}(planted(\"${bug}\") ? (${arg_WRONG}) : (${arg_RIGHT}))" text "${original}")
  if(text STREQUAL original)
    message(WARNING "${arg_FILE} has changed: plant '${bug}' somewhere else")
  endif()
  set(text_of_${arg_FILE} "${text}" PARENT_SCOPE)

  # The pipe hides a crash from CTest, which would count it as a failure whatever was printed.
  add_test(NAME planted_${bug} COMMAND sh -c "\"$0\" \"$1\" --abort-after=1 2>&1 | cat"
                                       $<TARGET_FILE:test_planted_bugs> "--test-case=${arg_TEST}")
  set_tests_properties(planted_${bug} PROPERTIES PASS_REGULAR_EXPRESSION "${arg_SYMPTOM}"
    ENVIRONMENT "FILLNET_PLANTED_BUG=${bug};FILLNET_KERNEL=${arg_KERNEL}")
endfunction()

set(table "gpu: kernels*references")
set(replay "gpu: replayed steps*")

plant(sum_not_added FILE kernels/cuda/column_sums.cu
  RIGHT "k.add_to_sums" WRONG "false"
  KERNEL column_sums TEST ${table} SYMPTOM "should be")
plant(missing_barrier FILE kernels/cuda/column_sums.cu
  RIGHT "__syncthreads()" WRONG "void()"
  KERNEL column_sums TEST ${table} SYMPTOM "should be")
plant(unused_read_past_the_end FILE kernels/cuda/column_sums.cu
  RIGHT "col < stride" WRONG "true"
  KERNEL column_sums TEST ${table} SYMPTOM "AddressSanitizer: use-after-poison")
plant(host_pointer_in_a_kernel FILE kernels/cuda/batch.cu
  BEFORE "gpu.stream(), " RIGHT "k" WRONG "Tick{new uint32_t[8], k.members}"
  KERNEL tick TEST ${table} SYMPTOM "pointer to the host's memory")
plant(host_reads_the_device FILE kernels/cuda/batch.cu
  BEFORE "cuda::tick, " RIGHT "k.members" WRONG "static_cast<int>(k.steps[0])"
  KERNEL tick TEST ${table} SYMPTOM "SEGV")

plant(cublas_transpose FILE kernels/cuda/matmul.cu
  RIGHT "k.transpose_a ? CUBLAS_OP_T : CUBLAS_OP_N" WRONG "CUBLAS_OP_N"
  KERNEL matmul TEST ${table} SYMPTOM "invalid value")
plant(cublas_bias_stride FILE kernels/cuda/matmul.cu
  RIGHT "k.bias.member_size()" WRONG "0"
  KERNEL matmul TEST ${table} SYMPTOM "should be")

# The test takes six steps one by one, and then replays six. Only the capture tells them apart.
plant(host_counter_in_a_graph FILE engine/batches.cpp
  BEFORE "forked.steps = " RIGHT "steps_.data"
  WRONG "forked.purpose += next_count() % 6, nullptr"
  TEST ${replay} SYMPTOM "is NOT correct")
plant(missing_join FILE engine/mlp.cpp
  RIGHT "finish_backward(parameters_.stream(), weight_gradients)" WRONG "void()"
  TEST ${replay} SYMPTOM "is NOT correct")

# The copies take the place of the originals. For a library's member, the linker sees to that.
set(copies)
set(untouched "$<TARGET_OBJECTS:fillnet_emulated_cuda>")
foreach(file ${planted_files})
  set(copy ${CMAKE_CURRENT_BINARY_DIR}/planted/${file})
  file(CONFIGURE OUTPUT ${copy} @ONLY
       CONTENT "#include \"tests/shim/planted.hpp\"\n${text_of_${file}}")
  list(APPEND copies ${copy})
  set(untouched "$<FILTER:${untouched},EXCLUDE,${file}>")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/${file})
endforeach()
emulate(fillnet_planted_sources ${copies})
emulated_test_program(test_planted_bugs ${untouched} $<TARGET_OBJECTS:fillnet_planted_sources>)

# With no switch on, the copies pass.
add_test(NAME planted_nothing COMMAND test_planted_bugs "--test-case=${table},${replay}")
set_tests_properties(planted_nothing PROPERTIES ENVIRONMENT FILLNET_KERNEL=column_sums)
