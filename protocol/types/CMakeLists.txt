target_sources(kerf_protocol PRIVATE csharp.c json_schema.c python.c server_messages.c sources.c typebook.c typescript.c)
