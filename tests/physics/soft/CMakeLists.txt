add_subdirectory(keeping)
