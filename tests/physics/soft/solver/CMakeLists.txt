kerf_test(contact)
kerf_test(sheets)
kerf_test(solids)

kerf_emulated_kernels(kerf_soft_kernels_emulated soft/solver/kernels.c)
kerf_test(history kerf_soft_kernels_emulated)
