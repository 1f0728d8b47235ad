kerf_test(shape)
