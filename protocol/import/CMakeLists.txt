find_package(Threads REQUIRED)
kerf_find_library(assimp assimp/cimport.h assimp)
pkg_check_modules(cjson REQUIRED IMPORTED_TARGET libcjson)

add_library(kerf_mesh_import STATIC
    assimp_reader.c
    base64.c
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
target_link_libraries(kerf_mesh_import PUBLIC kerf_physics_inner PRIVATE Found::assimp PkgConfig::cjson Threads::Threads)
