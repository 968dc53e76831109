fillnet_library(api fillnet_io fillnet_models)

# What other projects link. It exports only include/fillnet/fillnet.hpp and keeps every dependency
# private, so its users need none of their headers, and none of our flags.
add_library(fillnet_shared SHARED $<TARGET_OBJECTS:fillnet_api>)
add_library(fillnet::fillnet ALIAS fillnet_shared)
target_link_libraries(fillnet_shared PRIVATE fillnet_io fillnet_models)
target_link_options(fillnet_shared PRIVATE LINKER:--exclude-libs,ALL LINKER:--no-undefined)
target_compile_features(fillnet_shared INTERFACE cxx_std_20)
target_include_directories(fillnet_shared INTERFACE
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
set_target_properties(fillnet_shared PROPERTIES
  OUTPUT_NAME fillnet EXPORT_NAME fillnet LINKER_LANGUAGE CXX
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
