kerf_test(bots kerf_end_to_end kerf_wire)
kerf_test(http kerf_end_to_end kerf_wire)
kerf_test(log kerf_server)
kerf_test(routes kerf_server)
kerf_test(websocket kerf_end_to_end kerf_wire)

find_program(HAPROXY haproxy PATHS /usr/sbin)
find_program(OPENSSL openssl)
if(HAPROXY AND OPENSSL)
    kerf_test(proxy kerf_end_to_end kerf_wire)
    target_compile_definitions(server.network.proxy PRIVATE HAPROXY="${HAPROXY}" OPENSSL="${OPENSSL}"
        RECIPE="${PROJECT_SOURCE_DIR}/deploy/haproxy.cfg")
endif()
