kerf_test(heightfield)
kerf_test(query)
kerf_test(sensor)
kerf_test(surface)
