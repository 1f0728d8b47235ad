kerf_test(track kerf_server)
