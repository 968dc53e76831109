fillnet_test(io fillnet_io)
