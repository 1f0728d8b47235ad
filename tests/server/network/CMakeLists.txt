kerf_test(log kerf_server)
