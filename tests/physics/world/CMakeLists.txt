kerf_test(bodies)
kerf_test(cut)
kerf_test(determinism)
kerf_test(restore)
