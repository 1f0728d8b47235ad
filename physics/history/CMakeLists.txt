target_sources(kerf_physics PRIVATE history.c lineage.c trail.c)
