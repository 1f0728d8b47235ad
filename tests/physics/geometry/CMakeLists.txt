kerf_test(outline)
kerf_test(repair)
kerf_test(shape)
kerf_test(store)
