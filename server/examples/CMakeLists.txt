add_executable(kerf_back_end_example back_end.c)
target_link_libraries(kerf_back_end_example PRIVATE kerf::client)
add_executable(kerf_embedded_example embedded.c)
target_link_libraries(kerf_embedded_example PRIVATE kerf::server)
set_target_properties(kerf_back_end_example kerf_embedded_example
    PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
