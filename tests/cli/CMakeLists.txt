fillnet_test(cli fillnet_io)
add_dependencies(test_cli fillnet train_imputelm train_gamin)
target_compile_definitions(test_cli PRIVATE FILLNET_PROGRAM="$<TARGET_FILE:fillnet>")

# The tests of ranks are skipped without these.
if(FILLNET_HAS_MPI AND MPIEXEC_EXECUTABLE)
  set_property(SOURCE ranks_test.cpp PROPERTY COMPILE_DEFINITIONS FILLNET_MPIRUN="${MPIEXEC_EXECUTABLE}")
endif()
