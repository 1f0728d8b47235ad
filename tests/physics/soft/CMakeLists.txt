add_subdirectory(keeping)
add_subdirectory(solver)
