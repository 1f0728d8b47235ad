kerf_test(index kerf_protocol)
