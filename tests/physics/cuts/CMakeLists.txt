kerf_test(time_scale)
