target_sources(kerf_physics PRIVATE
    anchors.c
    commands.c
    errand.c
    hazards.c
    limbs.c
    pieces.c
    search.c
    sections.c
    severing.c
    stroke.c
    waiting.c)
