add_subdirectory(wire)
add_subdirectory(packed)
if(NOT KERF_SERVER)
    return()
endif()

add_subdirectory(import)

find_package(Threads REQUIRED)
pkg_check_modules(zstd REQUIRED IMPORTED_TARGET libzstd)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash>=0.8)

add_library(kerf_protocol STATIC
    messages/bounded.c
    messages/equipment.c
    messages/event.c
    messages/inspection.c
    messages/mesh.c
    messages/projectiles.c
    messages/query.c
    messages/reply.c
    messages/request.c
    messages/soft_bodies.c
    messages/state.c
    messages/state_schema.c
    recording/backlog.c
    recording/chunk_reader.c
    recording/chunk_writer.c
    recording/container.c
    recording/parts.c
    recording/recorder.c
    recording/recording.c
    recording/span.c
    recording/survey.c
    recording/track_store.c
    scene/aero_schema.c
    scene/batch.c
    scene/body.c
    scene/builtin.c
    scene/builtin/course.c
    scene/builtin/dismemberment.c
    scene/builtin/fruit.c
    scene/builtin/laser.c
    scene/builtin/machines.c
    scene/builtin/parts.c
    scene/builtin/ragdoll.c
    scene/builtin/rope_bridge.c
    scene/builtin/ship.c
    scene/builtin/soft.c
    scene/builtin/solids.c
    scene/builtin/tower.c
    scene/builtin/weapons.c
    scene/character_schema.c
    scene/command.c
    scene/command_schema.c
    scene/cuts.c
    scene/document.c
    scene/joint.c
    scene/lookup.c
    scene/material.c
    scene/mesh_folder.c
    scene/names.c
    scene/painting.c
    scene/players.c
    scene/scene.c
    scene/scene_file.c
    scene/shape_build.c
    scene/shape_cache.c
    scene/shape_schema.c
    scene/soft/soft_body.c
    scene/soft/soft_build.c
    scene/soft/soft_schema.c
    scene/target.c
    scene/upload.c
    scene/vehicle_schema.c
    scene/weapons.c
    schema/describe.c
    schema/field_read.c
    schema/read.c
    schema/suggest.c
    schema/write.c)
target_compile_definitions(kerf_protocol PUBLIC _GNU_SOURCE _FILE_OFFSET_BITS=64)
target_link_libraries(kerf_protocol PUBLIC kerf_wire kerf_packed PRIVATE kerf_mesh_import PkgConfig::zstd PkgConfig::xxhash
    Threads::Threads)
add_subdirectory(broadcast)
add_subdirectory(export)
add_subdirectory(track)
add_subdirectory(types)
