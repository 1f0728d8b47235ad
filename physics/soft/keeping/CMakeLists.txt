target_sources(kerf_physics PRIVATE
    commands.c
    cuts.c
    holds.c
    keeper.c
    pieces.c
    scraps.c
    spawn.c
    store.c)
