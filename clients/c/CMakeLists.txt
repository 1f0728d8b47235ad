find_package(Threads REQUIRED)

add_library(kerf_client STATIC
    backlog.c
    client.c
    clock.c
    controls.c
    cuts.c
    feed.c
    fields.c
    frame.c
    history.c
    joints.c
    link.c
    mesh.c
    messages.c
    mirror.c
    mirrored.c
    prediction.c
    queries.c
    receiving.c
    requests.c
    resolver.c
    sending.c
    soft_bodies.c
    soft_requests.c
    stock.c
    watching.c
    weapons.c)
kerf_publish(client)
target_include_directories(kerf_client PUBLIC include)
target_compile_definitions(kerf_client PRIVATE _GNU_SOURCE)
target_link_libraries(kerf_client PUBLIC kerf_physics PRIVATE kerf_predict kerf_wire kerf_packed Threads::Threads)

if(NOT PROJECT_IS_TOP_LEVEL)
    return()
endif()

add_executable(kerf_cut_example examples/cut.c)
set_target_properties(kerf_cut_example PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_link_libraries(kerf_cut_example PRIVATE kerf::client)
