kerf_test(token kerf_server)
