target_sources(kerf_server PRIVATE health.c metrics.c)
