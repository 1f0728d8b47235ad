target_sources(kerf_physics PRIVATE shape.h)
