target_sources(kerf_physics PRIVATE faces.c mutual.c nearness.c probe.c rigid.c solve.c tree.c)
