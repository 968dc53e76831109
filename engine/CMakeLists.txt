fillnet_library(engine fillnet_cpu fillnet_gpu)
