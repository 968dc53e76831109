fillnet_test(gan fillnet_models)
