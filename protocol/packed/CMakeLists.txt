# The bit formats of docs/packed.md. They need no JSON and no world, so clients and recordings use them too.
add_library(kerf_packed STATIC bits.c details.c id_map.c mesh_code.c mesh_form.c mesh_triangles.c motion.c snapshot_data.c stream.c track.c)
target_include_directories(kerf_packed PUBLIC ..)
target_link_libraries(kerf_packed PUBLIC kerf_physics_inner)
