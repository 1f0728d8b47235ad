target_sources(kerf_physics PRIVATE shape_cut.h)
