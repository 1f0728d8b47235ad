target_sources(kerf_server PRIVATE connection.c listener.c)
