kerf_test(base)

add_subdirectory(geometry)
add_subdirectory(cutting)
add_subdirectory(dynamics)
add_subdirectory(collision)
add_subdirectory(queries)
add_subdirectory(character)
add_subdirectory(world)
