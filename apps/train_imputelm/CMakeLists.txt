file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(train_imputelm ${sources})
target_link_libraries(train_imputelm PRIVATE fillnet_apps)
