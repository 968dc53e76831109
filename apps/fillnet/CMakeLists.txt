file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(fillnet ${sources})
target_link_libraries(fillnet PRIVATE fillnet_api fillnet_apps)
