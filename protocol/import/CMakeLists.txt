find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
pkg_check_modules(assimp REQUIRED IMPORTED_TARGET assimp)
pkg_check_modules(cjson REQUIRED IMPORTED_TARGET libcjson)

add_library(kerf_mesh_import STATIC
    assimp_reader.c
    gltf.c
    gltf_buffers.c
    gltf_json.c
    gltf_nodes.c
    mesh_file.c
    mesh_import.c
    mesh_text.c
    model.c
    obj.c
    polygon.c
    stl.c)
target_include_directories(kerf_mesh_import PUBLIC ..)
target_compile_definitions(kerf_mesh_import PRIVATE _XOPEN_SOURCE=700)
target_link_libraries(kerf_mesh_import PUBLIC kerf_physics_inner PRIVATE PkgConfig::assimp PkgConfig::cjson Threads::Threads)
