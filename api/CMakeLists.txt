fillnet_library(api fillnet_io fillnet_models)
