fillnet_test(models fillnet_models)
