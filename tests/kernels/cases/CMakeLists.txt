# An object library, because the cases enter the table by themselves and nothing names them.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(fillnet_kernel_cases OBJECT ${sources})
target_link_libraries(fillnet_kernel_cases PUBLIC fillnet_engine)
if(FILLNET_HAS_CUDA)
  target_link_libraries(fillnet_kernel_cases INTERFACE
    $<$<NOT:$<BOOL:$<TARGET_PROPERTY:FILLNET_EMULATED>>>:fillnet_ladder>)
endif()
target_compile_options(fillnet_kernel_cases PRIVATE -O1)
set_target_properties(fillnet_kernel_cases PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
