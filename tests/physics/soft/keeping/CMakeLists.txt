kerf_test(making)
kerf_test(handling)
kerf_test(cutting)
kerf_test(shredding)
