fillnet_test(engine fillnet_engine)
