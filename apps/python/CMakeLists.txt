if(NOT FILLNET_PYTHON)
  return()
endif()

execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
  OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
find_package(nanobind CONFIG QUIET)
if(NOT nanobind_FOUND)
  message(FATAL_ERROR "The Python module needs nanobind: ${Python_EXECUTABLE} -m pip install nanobind")
endif()

nanobind_add_module(fillnet_python NB_SUPPRESS_WARNINGS module.cpp)
target_link_libraries(fillnet_python PRIVATE fillnet_api fillnet_apps)
# PyTorch, in the same process, has its own CUDA runtime and fmt.
target_link_options(fillnet_python PRIVATE LINKER:--exclude-libs,ALL)

# With the sources linked in beside the module, build/python can go on PYTHONPATH.
set(package ${PROJECT_BINARY_DIR}/python/fillnet)
set_target_properties(fillnet_python PROPERTIES OUTPUT_NAME _native LIBRARY_OUTPUT_DIRECTORY ${package})
file(MAKE_DIRECTORY ${package})
file(GLOB sources CONFIGURE_DEPENDS fillnet/*.py)
foreach(source ${sources})
  cmake_path(GET source FILENAME name)
  file(CREATE_LINK ${source} ${package}/${name} SYMBOLIC)
endforeach()

if(SKBUILD)
  install(TARGETS fillnet_python DESTINATION fillnet)
  install(TARGETS fillnet DESTINATION ${SKBUILD_SCRIPTS_DIR})
endif()
