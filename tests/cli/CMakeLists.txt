fillnet_test(cli fillnet_io)
add_dependencies(test_cli fillnet train_imputelm)
target_compile_definitions(test_cli PRIVATE FILLNET_PROGRAM="$<TARGET_FILE:fillnet>")
