target_sources(kerf_server PRIVATE looks.c recordings.c states.c track_audit.c)
