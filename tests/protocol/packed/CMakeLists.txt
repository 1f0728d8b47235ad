kerf_test(mesh kerf_packed)
kerf_test(stream kerf_packed)
