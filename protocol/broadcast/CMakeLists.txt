target_sources(kerf_protocol PRIVATE
    assets.c catalog.c roll_call.c descriptions.c excerpts.c interest.c listed.c notices.c stored.c snapshot.c
    snapshot_schema.c tiles.c viewer.c views.c)
