add_subdirectory(keeping)
add_subdirectory(making)
add_subdirectory(topology)
target_sources(kerf_physics PRIVATE stand_in.c)
