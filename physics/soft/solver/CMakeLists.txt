target_sources(kerf_physics PRIVATE
    coloring.c
    grips.c
    hinges.c
    membership.c
    model.c
    movers.c
    overstrain.c
    pace.c
    planning.c
    rigid_motion.c
    sharing.c
    stepping.c
    strands.c
    tethers.c
    tetrahedra.c
    ticks.c
    wings.c)
