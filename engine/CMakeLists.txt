fillnet_library(engine)
