kerf_test(history)
