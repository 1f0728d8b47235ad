target_sources(kerf_server PRIVATE recordings.c states.c track_audit.c)
