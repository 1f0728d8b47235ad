add_compile_definitions(_XOPEN_SOURCE=700)

kerf_test(files kerf_mesh_import)
kerf_test(gltf kerf_mesh_import)
kerf_test(obj kerf_mesh_import)
kerf_test(stl kerf_mesh_import)
kerf_test(uvs kerf_mesh_import)
