# Teaching kernels, which only the table of kernel cases links.
file(GLOB sources CONFIGURE_DEPENDS *.cu)
add_library(fillnet_ladder STATIC ${sources})
target_link_libraries(fillnet_ladder PRIVATE fillnet_options fillnet_cuda)
