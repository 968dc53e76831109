find_package(Threads REQUIRED)
fillnet_library(apps fillnet_io fillnet_models CLI11::CLI11 Threads::Threads)
target_link_libraries(fillnet_apps PRIVATE ${CMAKE_DL_LIBS})
set_property(SOURCE ranks.cpp PROPERTY COMPILE_DEFINITIONS FILLNET_HAS_MPI=$<BOOL:${FILLNET_HAS_MPI}>)
