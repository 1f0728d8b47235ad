target_sources(kerf_physics PRIVATE hazards.c)
