target_sources(kerf_protocol PRIVATE actor.c curve.c export.c glb.c glb_file.c glb_mesh.c soft_mesh.c wardrobe.c)
