pkg_check_modules(libuv REQUIRED IMPORTED_TARGET libuv)

add_library(kerf_server STATIC
    log.c
    log_queue.c
    network/crew.c
    network/server.c
    progress.c
    room/audience.c
    service.c
    simulation/crate.c
    simulation/playback.c
    simulation/revival.c
    simulation/screening.c
    simulation/simulation.c
    simulation/stage.c
    simulation/tracking.c)
target_include_directories(kerf_server PUBLIC . include)
target_link_libraries(kerf_server PUBLIC kerf_protocol PkgConfig::libuv)
kerf_publish(server)
add_subdirectory(admission)
add_subdirectory(agones)
add_subdirectory(bots)
add_subdirectory(comparison)
if(PROJECT_IS_TOP_LEVEL)
    add_subdirectory(examples)
endif()
add_subdirectory(fleet)
add_subdirectory(http)
add_subdirectory(metrics)
add_subdirectory(network)
add_subdirectory(room)

add_executable(kerf_program
    cli/bots.c
    cli/check.c
    cli/completion.c
    cli/diff.c
    cli/health.c
    cli/info.c
    cli/main.c
    cli/manual.c
    cli/options.c
    cli/phases.c
    cli/processors.c
    cli/replay.c
    cli/report.c
    cli/run.c
    cli/serve.c
    cli/token.c)
target_link_libraries(kerf_program PRIVATE kerf_bots kerf_server)
set_target_properties(kerf_program PROPERTIES OUTPUT_NAME kerf RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
