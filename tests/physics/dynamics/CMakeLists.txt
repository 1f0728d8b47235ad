kerf_test(continuous)
kerf_test(motion)
kerf_test(rest)
