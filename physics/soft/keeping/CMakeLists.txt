target_sources(kerf_physics PRIVATE
    commands.c
    copy.c
    cuts.c
    grab_store.c
    grabs.c
    holds.c
    keeper.c
    pieces.c
    queries.c
    scraps.c
    spawn.c
    store.c)
