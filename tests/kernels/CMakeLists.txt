add_subdirectory(cases)
fillnet_test(kernels fillnet_kernel_cases)
