kerf_test(collision)
