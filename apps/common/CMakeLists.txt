find_package(Threads REQUIRED)
fillnet_library(apps fillnet_io fillnet_models CLI11::CLI11 Threads::Threads)
