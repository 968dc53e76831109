file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(train_gamin ${sources})
target_link_libraries(train_gamin PRIVATE fillnet_apps Eigen3::Eigen)
