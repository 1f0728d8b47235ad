kerf_test(mutation kerf_server)
kerf_test(recording kerf_server)
kerf_test(session kerf_server)
kerf_test(stream kerf_server)
