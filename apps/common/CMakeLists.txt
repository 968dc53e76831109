find_package(Threads REQUIRED)
fillnet_library(apps fillnet_io CLI11::CLI11 Threads::Threads)
