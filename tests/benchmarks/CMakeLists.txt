add_executable(kerf_bench growth.c kerf_engine.c load.c main.c manifold_peer.c matches.c meshes.c player.c
    projectiles.c recording.c rollback.c room.c scenes.c served.c server.c steps.c)
set_target_properties(kerf_bench PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_include_directories(kerf_bench PRIVATE ..)
target_compile_definitions(kerf_bench PRIVATE _GNU_SOURCE
    KERF_MANIFOLD_SCRIPT="${CMAKE_CURRENT_SOURCE_DIR}/manifold.mjs")
target_link_libraries(kerf_bench PRIVATE kerf_client kerf_mesh_import kerf_physics_inner kerf_server)

add_dependencies(kerf_bench kerf_program)
set_source_files_properties(served.c PROPERTIES
    COMPILE_DEFINITIONS "KERF_PROGRAM=\"$<TARGET_FILE:kerf_program>\"")

# Each peer is a library of its own, since it brings its own definitions and instruction sets.
function(kerf_bench_peer name library)
    add_library(kerf_bench_${name} STATIC ${name}_engine.cpp)
    target_compile_features(kerf_bench_${name} PRIVATE cxx_std_17)
    target_link_libraries(kerf_bench_${name} PRIVATE kerf_physics ${library})
    target_link_libraries(kerf_bench PRIVATE kerf_bench_${name})
    string(TOUPPER ${name} upper)
    target_compile_definitions(kerf_bench PRIVATE KERF_BENCH_${upper})
endfunction()

find_package(box3d CONFIG QUIET)
if(box3d_FOUND)
    kerf_bench_peer(box3d box3d::box3d)
endif()

find_package(Jolt CONFIG QUIET HINTS $ENV{CONDA_PREFIX})
if(Jolt_FOUND)
    # conda-forge builds the Distribution configuration. Jolt's package would add our configuration's definitions,
    # which change the layout of its classes.
    get_target_property(configurations Jolt::Jolt IMPORTED_CONFIGURATIONS)
    if(configurations STREQUAL "DISTRIBUTION")
        get_target_property(definitions Jolt::Jolt INTERFACE_COMPILE_DEFINITIONS)
        list(FILTER definitions EXCLUDE REGEX "[<>]")
        set_target_properties(Jolt::Jolt PROPERTIES INTERFACE_COMPILE_DEFINITIONS "${definitions};NDEBUG")
    endif()
    kerf_bench_peer(jolt Jolt::Jolt)
endif()

find_package(PkgConfig REQUIRED)
pkg_check_modules(bullet QUIET IMPORTED_TARGET bullet)
if(bullet_FOUND)
    kerf_bench_peer(bullet PkgConfig::bullet)
endif()

# Only that every engine runs and gives a result: the times are for people to read.
if(KERF_TESTS)
    add_test(NAME benchmarks.steps COMMAND kerf_bench --scene many_pyramids --ticks 2 --repeats 1)
    add_test(NAME benchmarks.joints COMMAND kerf_bench --scene joint_grid --ticks 1 --simd auto --threads 1)
    add_test(NAME benchmarks.level COMMAND kerf_bench --scene hills --ticks 1 --simd auto --threads 1)
    add_test(NAME benchmarks.projectiles COMMAND kerf_bench --scene projectiles --projectiles 2000 --ticks 2 --simd auto)
    add_test(NAME benchmarks.cloth COMMAND kerf_bench --scene drapes --ticks 1 --repeats 1 --simd auto)
    add_test(NAME benchmarks.growth COMMAND kerf_bench --scene growth --bodies 100 --ticks 1)
    add_test(NAME benchmarks.load COMMAND kerf_bench --scene load --ticks 2)
    add_test(NAME benchmarks.matches COMMAND kerf_bench --scene matches --rooms 1 --seconds 1)
    add_test(NAME benchmarks.recording COMMAND kerf_bench --scene recording --ticks 3)
    add_test(NAME benchmarks.meshes COMMAND kerf_bench --scene meshes --triangles 1000 --repeats 1)
endif()
