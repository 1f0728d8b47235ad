add_library(kerf_end_to_end STATIC program.c session.c)
target_link_libraries(kerf_end_to_end PUBLIC kerf_client kerf_test_support)
target_compile_definitions(kerf_end_to_end
    PUBLIC _GNU_SOURCE KERF_PROGRAM="$<TARGET_FILE:kerf_program>" KERF_EXAMPLE="$<TARGET_FILE:kerf_cut_example>")
add_dependencies(kerf_end_to_end kerf_program kerf_cut_example)

kerf_test(art kerf_end_to_end)
kerf_test(bad_input kerf_end_to_end)
kerf_test(command_line kerf_end_to_end)
kerf_test(crash kerf_end_to_end kerf_server)
kerf_test(cuts kerf_end_to_end)
kerf_test(game kerf_end_to_end)
kerf_test(playback kerf_end_to_end kerf_server)
kerf_test(resume kerf_end_to_end)
kerf_test(rigid kerf_end_to_end)
kerf_test(soft kerf_end_to_end)
kerf_test(weapons kerf_end_to_end)

kerf_test(rooms kerf_end_to_end)
target_compile_definitions(end_to_end.rooms PRIVATE KERF_BACK_END_EXAMPLE="$<TARGET_FILE:kerf_back_end_example>"
    KERF_EMBEDDED_EXAMPLE="$<TARGET_FILE:kerf_embedded_example>")
add_dependencies(end_to_end.rooms kerf_back_end_example kerf_embedded_example)
