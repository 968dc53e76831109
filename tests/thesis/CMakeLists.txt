fillnet_test(thesis fillnet_models)
