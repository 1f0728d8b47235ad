find_package(Threads REQUIRED)
add_compile_definitions(_GNU_SOURCE)

kerf_test(connection kerf_client kerf_wire Threads::Threads)
kerf_test(messages kerf_client kerf_wire Threads::Threads)
