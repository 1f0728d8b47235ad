kerf_test(company)
kerf_test(prediction)
kerf_test(walking)
