add_library(kerf_mesh_fuzzing STATIC mesh_input.c)
target_compile_definitions(kerf_mesh_fuzzing PUBLIC _XOPEN_SOURCE=700)
target_link_libraries(kerf_mesh_fuzzing PUBLIC kerf_mesh_import kerf_test_support)

kerf_test(meshes kerf_mesh_fuzzing)

if(CMAKE_C_FLAGS MATCHES "fuzzer-no-link")
    add_executable(kerf_fuzz_meshes mesh_input.c)
    set_target_properties(kerf_fuzz_meshes PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
    target_link_libraries(kerf_fuzz_meshes PRIVATE kerf_mesh_fuzzing -fsanitize=fuzzer)
endif()

set(fuzzers frames messages recordings scenes snapshots tracks)
list(TRANSFORM fuzzers APPEND .c OUTPUT_VARIABLE sources)
add_library(kerf_protocol_fuzzing STATIC invent.c ${sources})
target_link_libraries(kerf_protocol_fuzzing PUBLIC kerf_client kerf_packed kerf_server kerf_test_support)

kerf_test(port kerf_end_to_end kerf_wire)
kerf_test(protocol kerf_protocol_fuzzing)
kerf_test(simulator kerf_protocol_fuzzing kerf_test_disk)

if(CMAKE_C_FLAGS MATCHES "fuzzer-no-link")
    foreach(name ${fuzzers})
        add_executable(kerf_fuzz_${name} guided.c)
        set_target_properties(kerf_fuzz_${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
        target_compile_definitions(kerf_fuzz_${name} PRIVATE FUZZ_TARGET=fuzz_${name})
        target_link_libraries(kerf_fuzz_${name} PRIVATE kerf_protocol_fuzzing -fsanitize=fuzzer)
    endforeach()
endif()
