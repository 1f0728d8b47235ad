target_sources(kerf_protocol PRIVATE export.c glb.c glb_file.c glb_mesh.c soft_mesh.c)
