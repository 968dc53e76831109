if(FILLNET_PYTHON)
  add_test(NAME python COMMAND ${Python_EXECUTABLE} -B -m pytest -q WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  set_tests_properties(python PROPERTIES ENVIRONMENT_MODIFICATION
    "PYTHONPATH=set:${PROJECT_BINARY_DIR}/python;PATH=path_list_prepend:$<TARGET_FILE_DIR:fillnet>")
endif()
