fillnet_test(api fillnet_api)
