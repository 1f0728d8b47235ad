find_package(Threads REQUIRED)
add_compile_definitions(_GNU_SOURCE)

kerf_test(connection kerf_client kerf_wire Threads::Threads)
kerf_test(following kerf_client kerf_wire Threads::Threads)
kerf_test(messages kerf_client kerf_wire Threads::Threads)
kerf_test(predict kerf_predict)

# These feed the client's mirror straight from a room.
foreach(name interest timing truth)
    kerf_test(${name} kerf_client kerf_server)
    target_include_directories(clients.c.${name} PRIVATE ${PROJECT_SOURCE_DIR}/clients)
endforeach()
