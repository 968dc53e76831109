fillnet_test(cli fillnet_io)
add_dependencies(test_cli fillnet)
target_compile_definitions(test_cli PRIVATE FILLNET_PROGRAM="$<TARGET_FILE:fillnet>")
