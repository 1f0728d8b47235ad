target_sources(kerf_physics PRIVATE
    beams.c
    cracking.c
    draft.c
    elements.c
    parting.c
    simplices.c
    slicing.c
    splitting.c
    tidying.c)
