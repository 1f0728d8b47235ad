kerf_test(base)

add_subdirectory(geometry)
add_subdirectory(cutting)
