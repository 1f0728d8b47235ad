kerf_test(address kerf_server)

find_program(KERF_DIRECTORY_SERVER NAMES valkey-server redis-server)
if(NOT KERF_DIRECTORY_SERVER)
    message(WARNING "With neither valkey-server nor redis-server, the tests of a fleet are left out")
    return()
endif()

add_library(kerf_test_cluster STATIC cluster.c)
target_link_libraries(kerf_test_cluster PUBLIC kerf_end_to_end kerf_wire)
target_compile_definitions(kerf_test_cluster PRIVATE DIRECTORY_SERVER="${KERF_DIRECTORY_SERVER}")

kerf_test(fence kerf_test_cluster)
kerf_test(moving kerf_test_cluster kerf_server)
kerf_test(recovery kerf_test_cluster kerf_server)
kerf_test(routing kerf_test_cluster)

kerf_test(match kerf_test_cluster)
target_sources(server.fleet.match PRIVATE match.c)
