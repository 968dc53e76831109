fillnet_library(models fillnet_missingness)
target_link_libraries(fillnet_models PRIVATE Eigen3::Eigen)
# Its matrices are small, and the callers already share out the threads.
target_compile_definitions(fillnet_models PRIVATE EIGEN_DONT_PARALLELIZE)
