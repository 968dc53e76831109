file(GLOB cpu_sources CONFIGURE_DEPENDS cpu/*.cpp)
add_library(fillnet_cpu STATIC ${cpu_sources})
target_include_directories(fillnet_cpu SYSTEM PRIVATE ${DNNL_INCLUDE_DIR} ${RANDOM123_INCLUDE_DIR})
target_link_libraries(fillnet_cpu PUBLIC fillnet_options PRIVATE ${DNNL_LIBRARY})

# The GPU back end. A test program with the property FILLNET_EMULATED brings its own.
add_library(fillnet_gpu INTERFACE)
if(FILLNET_HAS_CUDA)
  file(GLOB cuda_sources CONFIGURE_DEPENDS cuda/*.cu)
  add_library(fillnet_cuda STATIC ${cuda_sources})
  target_link_libraries(fillnet_cuda PRIVATE fillnet_options CUDA::cudart_static ${CMAKE_DL_LIBS})
  target_link_libraries(fillnet_gpu INTERFACE
    $<$<NOT:$<BOOL:$<TARGET_PROPERTY:FILLNET_EMULATED>>>:fillnet_cuda>)
  # cuBLASLt is loaded at run time, from the toolkit that built it or else from the usual places.
  target_link_options(fillnet_gpu INTERFACE LINKER:-rpath,${CUDAToolkit_LIBRARY_DIR})
endif()
