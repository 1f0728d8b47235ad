target_sources(kerf_server PRIVATE agones.c sidecar.c standing.c)
