kerf_test(dicing)
kerf_test(plane)
